# A program for each fault of NVIDIA's compilers that we work around. Each toolkit compiles them; running needs a GPU.
file(GLOB programs CONFIGURE_DEPENDS *.cu)
set(headers "${PROJECT_SOURCE_DIR}/src/device")
file(GLOB included "${headers}/hybridizer/cuda/*.h" fault.h)

# ARGN are the flags that choose the architectures.
function(add_fault_programs toolkit nvcc)
  foreach(source IN LISTS programs)
    cmake_path(GET source STEM name)
    set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}-${toolkit}")
    add_custom_command(OUTPUT "${program}"
                       COMMAND "${nvcc}" -std=c++17 ${ARGN} "-I${headers}" "${source}" -o "${program}"
                       DEPENDS "${source}" ${included} VERBATIM)
    list(APPEND built "${program}")
    add_test(NAME nvcc/${name}/${toolkit} COMMAND "${HYBRIDIZER_WITH_GPU}" "${program}")
    set_tests_properties(nvcc/${name}/${toolkit} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 60 LABELS "nvcc;CUDA")
  endforeach()
  add_custom_target(nvcc_faults_${toolkit} ALL DEPENDS ${built})
endfunction()

if(HYBRIDIZER_NVCC)
  set(flags ${HYBRIDIZER_TEST_ARCHITECTURES})
  list(TRANSFORM flags REPLACE "(.+)" "-gencode=arch=compute_\\1,code=sm_\\1")
  add_fault_programs(main "${HYBRIDIZER_NVCC}" ${flags})
else()
  add_skipped_test(nvcc/main "no nvcc")
endif()

# CUDA 12.6 knows no later architecture, but the driver compiles its PTX for those.
if(HYBRIDIZER_SECOND_NVCC)
  add_fault_programs(second "${HYBRIDIZER_SECOND_NVCC}" -gencode=arch=compute_70,code=compute_70
                     -gencode=arch=compute_90,code=sm_90)
else()
  add_skipped_test(nvcc/second "no second CUDA toolkit")
endif()
