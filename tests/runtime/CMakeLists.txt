if(WIN32)
  include(../windows/posix/posix.cmake)
endif()
find_package(Threads REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIRECTORY cmocka.h REQUIRED)

cmake_path(SET sources NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../src")
set(here "${CMAKE_CURRENT_BINARY_DIR}")
include_directories("${sources}" "${sources}/device" "${sources}/runtime" "${sources}/runtime/include")

# Other suites use it too, with $<TARGET_FILE_DIR:cuda_double> in LD_LIBRARY_PATH: see cuda-double/double.h.
add_library(cuda_double SHARED cuda-double/compare.c cuda-double/devices.c cuda-double/failures.c
            cuda-double/graphics.c cuda-double/graphs.c cuda-double/memory.c cuda-double/modules.c
            "${sources}/manifest/reader.c" "${sources}/manifest/schema.c" "${sources}/support/checksum.c")
target_compile_definitions(cuda_double PRIVATE _GNU_SOURCE)
target_link_libraries(cuda_double PRIVATE hybridizer_system Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(cuda_double PROPERTIES OUTPUT_NAME cuda SOVERSION 1 DEBUG_POSTFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${here}/cuda-double>")

# A driver that lacks every function.
add_library(cuda_double_old SHARED cuda-double/failures.c)
set_target_properties(cuda_double_old PROPERTIES OUTPUT_NAME cuda SOVERSION 1 DEBUG_POSTFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${here}/old-driver>")

if(WIN32)
  set_target_properties(cuda_double cuda_double_old PROPERTIES OUTPUT_NAME nvcuda PREFIX "")
  set_target_properties(cuda_double PROPERTIES RUNTIME_OUTPUT_DIRECTORY cuda-double)
  set_target_properties(cuda_double_old PROPERTIES RUNTIME_OUTPUT_DIRECTORY old-driver ARCHIVE_OUTPUT_DIRECTORY old-driver)
endif()

add_executable(cuda_double_disguise cuda-double/disguise.c)
target_link_libraries(cuda_double_disguise PRIVATE hybridizer_manifest)
add_executable(runtime_manifest manifest.c)
target_link_libraries(runtime_manifest PRIVATE hybridizer_manifest)

add_library(runtime_test_kernels OBJECT kernels.cpp)
target_compile_options(runtime_test_kernels PRIVATE -fno-strict-aliasing)
set_target_properties(runtime_test_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                      CXX_EXTENSIONS OFF)

# Makes a file of what the command prints. The files among its arguments are named again after DEPENDS.
function(add_printed_file name tool)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "DEPENDS")
  add_custom_command(OUTPUT ${name} COMMAND ${tool} ${arg_UNPARSED_ARGUMENTS} > ${name} DEPENDS ${tool} ${arg_DEPENDS}
                     VERBATIM)
  if(name MATCHES "(.*)\\.dll$")
    add_custom_target(runtime_${CMAKE_MATCH_1} ALL DEPENDS ${name})
  endif()
endfunction()

function(add_test_library target file)
  add_library(runtime_${target} MODULE ${ARGN})
  set_target_properties(runtime_${target} PROPERTIES OUTPUT_NAME ${file} PREFIX "" SUFFIX "" DEBUG_POSTFIX ""
                        LIBRARY_OUTPUT_DIRECTORY "$<1:${here}>")
endfunction()

# A satellite whose manifest is of that kind: see manifest.c.
function(add_cpu_satellite name kind)
  add_printed_file(${name}.manifest.c runtime_manifest ${kind})
  add_test_library(${name} ${name}.dll ${name}.manifest.c ${ARGN})
endfunction()

add_cpu_satellite(Tests_OMP library)
add_cpu_satellite(Hollow_OMP library)
add_cpu_satellite(Double_OMP double cuda-double/satellite_extras.c)
target_link_libraries(runtime_Tests_OMP PRIVATE runtime_test_kernels)
target_link_libraries(runtime_Double_OMP PRIVATE runtime_test_kernels)
add_test_library(cub Double_CUDA.cub.so cuda-double/cub_library.c)
target_link_libraries(runtime_cub PRIVATE ${CMAKE_DL_LIBS})
add_printed_file(Double_CUDA.dll cuda_double_disguise $<TARGET_FILE:runtime_Double_OMP> $<TARGET_FILE:runtime_cub>
                 DEPENDS runtime_Double_OMP runtime_cub)
add_printed_file(Foreign_CUDA.dll runtime_manifest "sm_80 compute_80")

add_executable(runtime_test harness.c blocks_test.c buffers_test.c device_test.c graphics_test.c loading_test.c
               $<$<NOT:$<PLATFORM_ID:Windows>>:failures_test.c> gpus_test.c loops_test.c overlap_test.c pool_test.c recording_test.c
               resident_test.c cuda_scenarios.c scenarios.c services_test.c shapes_test.c stores_test.c turns_test.c
               "${sources}/runtime/support/changes.c")
target_include_directories(runtime_test SYSTEM PRIVATE "${CMOCKA_INCLUDE_DIRECTORY}")
target_link_libraries(runtime_test PRIVATE hybridizer_runtime "${CMOCKA_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})

add_executable(runtime_workers_test workers_test.c "${sources}/runtime/support/workers.c"
               "${sources}/runtime/support/settings.c")
target_include_directories(runtime_workers_test SYSTEM PRIVATE "${CMOCKA_INCLUDE_DIRECTORY}")
target_link_libraries(runtime_workers_test PRIVATE hybridizer_system "${CMOCKA_LIBRARY}" Threads::Threads)
add_test(NAME runtime.workers COMMAND runtime_workers_test)
set_tests_properties(runtime.workers PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=4,2" TIMEOUT 120)

# The test runtime.<SUITE>.<PLACE>. Further arguments are environment variables.
function(add_runtime_test suite place satellite)
  set(name runtime.${suite}.${place})
  if(place STREQUAL CUDA)
    set(option --needs-gpu)
  endif()
  add_test(NAME ${name} COMMAND runtime_test ${suite} ${satellite}.dll ${option})
  # Idle workers must not spin while other tests want the processors.
  set(environment OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

function(add_launch_tests place satellite)
  foreach(suite loops blocks buffers stores overlap resident recording device)
    add_runtime_test(${suite} ${place} ${satellite} ${ARGN})
  endforeach()
  add_runtime_test(services ${place} ${satellite} ${ARGN} HYBRIDIZER_OUTPUT_BYTES=8388608)
  add_runtime_test(small-heap ${place} ${satellite} ${ARGN} HYBRIDIZER_HEAP_BYTES=8388608)
endfunction()

set(on_double "LD_LIBRARY_PATH=${here}/cuda-double" HYBRIDIZER_FLAVOR=CUDA HYBRIDIZER_COPY_THREADS=4)
add_launch_tests(OMP Tests_OMP HYBRIDIZER_FLAVOR=OMP)
add_launch_tests(double Double_CUDA ${on_double})
add_runtime_test(buffers double-unpooled Double_CUDA ${on_double} HYBRIDIZER_POOL=0)
add_runtime_test(stores double-unpooled Double_CUDA ${on_double} HYBRIDIZER_POOL=0)
add_runtime_test(stores double-without-ptx Double_CUDA ${on_double} CUDA_DISABLE_PTX_JIT=1)
add_runtime_test(stores double-without-avx512 Double_CUDA ${on_double} GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512BW)
add_runtime_test(stores OMP-unpooled Tests_OMP HYBRIDIZER_FLAVOR=OMP HYBRIDIZER_POOL=0)
add_runtime_test(turns double Double_CUDA ${on_double} CUDA_DOUBLE_DEVICES=2 CUDA_DOUBLE_MEMORY_BYTES=67108864)
add_runtime_test(resident OMP-beside-a-GPU Tests_OMP ${on_double})
add_runtime_test(pool double Double_CUDA ${on_double} CUDA_DOUBLE_MEMORY_BYTES=67108864)
add_runtime_test(gpus double Double_CUDA ${on_double} CUDA_DOUBLE_DEVICES=3)
add_runtime_test(architecture double Foreign_CUDA ${on_double} CUDA_DOUBLE_ARCHITECTURE=75)
add_runtime_test(no-gpu double Double_CUDA ${on_double} CUDA_DOUBLE_DEVICES=0)
add_runtime_test(old-driver double Double_CUDA "LD_LIBRARY_PATH=${here}/old-driver" HYBRIDIZER_FLAVOR=CUDA)
add_runtime_test(shapes double Double_CUDA ${on_double} HYBRIDIZER_HEAP_BYTES=8388608)
add_runtime_test(graphics double Double_CUDA ${on_double})
if(WIN32)
  add_skipped_test(runtime.failures.double "it needs fork")
else()
  add_runtime_test(failures double Double_CUDA ${on_double} HYBRIDIZER_HEAP_BYTES=8388608 HYBRIDIZER_COPY_THREADS=2
                   OMP_NUM_THREADS=1)
  set_tests_properties(runtime.failures.double PROPERTIES COST 15)
endif()
add_runtime_test(loading OMP Tests_OMP)
add_runtime_test(cub-library double Double_CUDA ${on_double})
include(libraries.cmake)
add_runtime_test(bad-setting OMP Tests_OMP)

add_runtime_test(recording double-profiled Double_CUDA ${on_double} HYBRIDIZER_PROFILE=1)
set_tests_properties(runtime.recording.double-profiled PROPERTIES PASS_REGULAR_EXPRESSION "Tests.rotate +CUDA +1 ")

if(HYBRIDIZER_NVTX_DIRECTORY)
  add_library(nvtx_tool MODULE nvtx_tool.c)
  target_include_directories(nvtx_tool SYSTEM PRIVATE "${HYBRIDIZER_NVTX_DIRECTORY}")
  add_runtime_test(shapes double-nvtx Double_CUDA ${on_double} HYBRIDIZER_HEAP_BYTES=8388608
                   "NVTX_INJECTION64_PATH=$<TARGET_FILE:nvtx_tool>")
  set(kernel Tests.loop_resident)
  set_tests_properties(runtime.shapes.double-nvtx PROPERTIES PASS_REGULAR_EXPRESSION
                       ".${kernel}.upload a resident array..upload ${kernel} .first...download ${kernel} .first...")
else()
  add_skipped_test(runtime.nvtx "the NVTX headers were not found")
endif()

if(NOT HYBRIDIZER_NVCC)
  add_skipped_test(runtime.CUDA "no nvcc")
  return()
endif()

set(nvcc_options -std=c++17 -x cu -fatbin "-I${sources}/device")
set(architectures "")
foreach(architecture IN LISTS HYBRIDIZER_TEST_ARCHITECTURES)
  list(APPEND nvcc_options -gencode "arch=compute_${architecture},code=[sm_${architecture},compute_${architecture}]")
  list(APPEND architectures sm_${architecture} compute_${architecture})
endforeach()
list(JOIN architectures " " architectures)
if(HYBRIDIZER_WARNINGS_AS_ERRORS)
  list(APPEND nvcc_options -Werror all-warnings)
endif()
add_custom_command(OUTPUT kernels.fatbin
                   COMMAND "${HYBRIDIZER_NVCC}" ${nvcc_options} -MD -MF kernels.d -o kernels.fatbin
                           "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp"
                   DEPENDS kernels.cpp DEPFILE kernels.d VERBATIM)
add_printed_file(Tests_CUDA.dll runtime_manifest "${architectures}" kernels.fatbin DEPENDS kernels.fatbin)

add_launch_tests(CUDA Tests_CUDA HYBRIDIZER_FLAVOR=CUDA)
add_runtime_test(huge-array CUDA Tests_CUDA HYBRIDIZER_FLAVOR=CUDA)
add_runtime_test(architecture double-real-image Tests_CUDA ${on_double} CUDA_DOUBLE_ARCHITECTURE=75)

file(REAL_PATH "${HYBRIDIZER_NVCC}" nvcc)
cmake_path(GET nvcc PARENT_PATH toolkit)
find_path(CUDA_DRIVER_INCLUDE_DIRECTORY cuda.h REQUIRED
          HINTS "${toolkit}/../include" "${toolkit}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include")
add_executable(driver_table_test driver_table_test.c)
target_include_directories(driver_table_test SYSTEM PRIVATE "${CUDA_DRIVER_INCLUDE_DIRECTORY}")
add_test(NAME runtime.driver-table COMMAND driver_table_test)
