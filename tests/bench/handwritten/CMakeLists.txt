# The hand-written code. None of it depends on the configuration or on the project's flags.
file(GLOB headers CONFIGURE_DEPENDS *.h *.cuh)
set(files "")

# Builds a file from files of this folder, and adds it to a list.
function(add_baseline list file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;SOURCES")
  add_custom_command(OUTPUT "${file}"
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${bin}"
                     COMMAND ${arg_COMMAND} ${arg_SOURCES} -o "${file}"
                     WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" DEPENDS ${arg_SOURCES} ${headers} VERBATIM)
  set(${list} ${${list}} "${file}" PARENT_SCOPE)
endfunction()

# The files that the parts being built need. An unseen part has files of its own name, and the others share the rest.
function(find_rivals result)
  file(GLOB units CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  set(needed "")
  foreach(part IN LISTS parts)
    set(own ${units})
    if(part MATCHES "^unseen")
      list(FILTER own INCLUDE REGEX "/${part}")
    else()
      list(FILTER own EXCLUDE REGEX "/unseen")
    endif()
    list(APPEND needed ${own})
  endforeach()
  list(REMOVE_DUPLICATES needed)
  set(${result} ${needed} PARENT_SCOPE)
endfunction()

if(AVX2 IN_LIST flavors AND NOT RIVALS IN_LIST without)
  set(cxx "${HYBRIDIZER_CXX}" -std=c++17 -O3 -mavx2 -ffp-contract=off -fopenmp -shared -fPIC)
  add_baseline(files "${bin}/libhandwritten_openmp.so" COMMAND ${cxx} SOURCES streaming.cpp)
  find_program(HYBRIDIZER_ISPC ispc DOC "ISPC, for the CPU benchmarks to compare with")
  if(HYBRIDIZER_ISPC)
    add_baseline(ispc_object "${CMAKE_CURRENT_BINARY_DIR}/ispc.o"
             COMMAND "${HYBRIDIZER_ISPC}" -O3 --pic --target=avx2-i32x8 --opt=disable-fma SOURCES kernels.ispc)
    add_baseline(files "${bin}/libhandwritten_ispc.so" COMMAND ${cxx} SOURCES ispc_threads.cpp ${ispc_object})
  endif()
endif()

if(CUDA IN_LIST flavors)
  set(nvcc "${HYBRIDIZER_NVCC}" -std=c++17 -O3 -I. -Xcompiler -fPIC)
  foreach(architecture IN LISTS HYBRIDIZER_TEST_ARCHITECTURES)
    list(APPEND nvcc -gencode "arch=compute_${architecture},code=[sm_${architecture},compute_${architecture}]")
  endforeach()
  add_baseline(files "${bin}/libhandwritten_cuda.so" COMMAND ${nvcc} --fmad=false -shared SOURCES transfers.cu cache.cu)
  add_baseline(files "${bin}/hello_cuda" COMMAND ${nvcc} --fmad=false SOURCES ../hello/hello.cu)
endif()

if(CUDA IN_LIST flavors AND NOT RIVALS IN_LIST without)
  # .NET fuses no multiplication with an addition, so neither does what is held to its bits.
  set(ports_flags --fmad=false)
  set(by_hand_flags --fmad=false)
  set(best_flags --use_fast_math)
  find_rivals(units ports/*.cu by_hand/*.cu best/*.cu libraries/*.cu)
  foreach(unit IN LISTS units)
    cmake_path(GET unit PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${unit} name)
    add_baseline(objects "${CMAKE_CURRENT_BINARY_DIR}/${name}.o" COMMAND ${nvcc} ${${folder}_flags} -c SOURCES ${unit})
  endforeach()
  if(units)
    add_baseline(files "${bin}/libhandwritten_rivals.so" COMMAND ${nvcc} -shared SOURCES ${objects})
  endif()

  file(REAL_PATH "${HYBRIDIZER_NVCC}" toolkit)
  cmake_path(SET toolkit NORMALIZE "${toolkit}/../..")
  find_library(HYBRIDIZER_CUBLAS cublas HINTS "${toolkit}" PATH_SUFFIXES lib64 lib
               DOC "cuBLAS, for the GPU benchmarks to compare with")
  find_rivals(units cublas/*.cu)
  if(HYBRIDIZER_CUBLAS AND units)
    cmake_path(GET HYBRIDIZER_CUBLAS PARENT_PATH folder)
    add_baseline(files "${bin}/libhandwritten_cublas.so"
             COMMAND ${nvcc} -shared "-L${folder}" -lcublas -Xlinker "-rpath=${folder}" SOURCES ${units})
    if(primitives IN_LIST parts AND EXISTS "${folder}/libcufft.so")
      add_baseline(files "${bin}/libhandwritten_numerics.so"
                   COMMAND ${nvcc} -shared "-L${folder}" -lcublas -lcufft -Xlinker "-rpath=${folder}" SOURCES numerics.cu)
    endif()
  endif()
endif()

add_custom_target(benchmarks_handwritten ALL DEPENDS ${files})
