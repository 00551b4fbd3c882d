# The target `benchmarks` builds one folder that runs wherever there is a .NET runtime. The targets `bench` and
# `bench-cpu` build it and run the GPU suite and the CPU suite. docs/performance.md says what they measure.
file(GLOB managed_sources CONFIGURE_DEPENDS Program.cs harness/*.cs suites/*.cs workloads/*.cs)
set(bin "${CMAKE_CURRENT_BINARY_DIR}/bin")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${bin}>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${bin}>")

set(flavors OMP)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND flavors AVX2 AVX512)
endif()
set(cpu_flavors ${flavors})
if(HYBRIDIZER_NVCC)
  list(APPEND flavors CUDA)
endif()
hybridizer_add_kernels(benchmarks EXECUTABLE SOURCES ${managed_sources} FLAVORS ${flavors})

add_custom_target(bench COMMAND benchmarks gpu USES_TERMINAL VERBATIM)
add_custom_target(bench-cpu COMMAND benchmarks cpu USES_TERMINAL VERBATIM)

# Builds a file in bin/ from files of this folder. No baseline depends on the configuration or on the project's flags.
function(add_baseline file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;SOURCES")
  file(GLOB headers handwritten/*.h handwritten/*.cuh)
  add_custom_command(OUTPUT "${bin}/${file}"
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${bin}"
                     COMMAND ${arg_COMMAND} ${arg_SOURCES} -o "${bin}/${file}"
                     WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" DEPENDS ${arg_SOURCES} ${headers} VERBATIM)
  target_sources(benchmarks PRIVATE "${bin}/${file}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(cxx "${HYBRIDIZER_CXX}" -std=c++17 -O3 -mavx2 -ffp-contract=off -fopenmp -shared -fPIC)
  add_baseline(libhandwritten_openmp.so COMMAND ${cxx} SOURCES handwritten/streaming.cpp)
  find_program(HYBRIDIZER_ISPC ispc DOC "ISPC, for the CPU benchmarks to compare with")
  if(HYBRIDIZER_ISPC)
    add_baseline(ispc.o COMMAND "${HYBRIDIZER_ISPC}" -O3 --pic --target=avx2-i32x8 --opt=disable-fma
                 SOURCES handwritten/kernels.ispc)
    add_baseline(libhandwritten_ispc.so COMMAND ${cxx} SOURCES handwritten/ispc_threads.cpp "${bin}/ispc.o")
  endif()
endif()

if(HYBRIDIZER_NVCC)
  # Only its workloads run, so nvcc is spared the primitives.
  hybridizer_add_kernels(benchmarks_unchecked EXECUTABLE SOURCES ${managed_sources} FLAVORS CUDA CHECKS OFF
                         DEFINES NO_PRIMITIVES)
  hybridizer_add_kernels(hello_csharp EXECUTABLE SOURCES hello/Hello.cs FLAVORS CUDA)
  add_dependencies(benchmarks benchmarks_unchecked hello_csharp)

  set(nvcc "${HYBRIDIZER_NVCC}" -std=c++17 -O3 --fmad=false)
  foreach(architecture IN LISTS HYBRIDIZER_TEST_ARCHITECTURES)
    list(APPEND nvcc -gencode "arch=compute_${architecture},code=[sm_${architecture},compute_${architecture}]")
  endforeach()
  add_baseline(libhandwritten_cuda.so COMMAND ${nvcc} -shared -Xcompiler -fPIC
               SOURCES handwritten/kernels.cu handwritten/limits.cu handwritten/transfers.cu)
  add_baseline(hello_cuda COMMAND ${nvcc} SOURCES hello/hello.cu)
endif()

# These fail on a wrong result, never on a time.
if(HYBRIDIZER_NVCC AND NOT HYBRIDIZER_HAS_GPU AND NOT HYBRIDIZER_TEST_CUDA_MATRIX)
  # nvcc would take minutes over what cannot run here, so that is built only when it is named.
  set_target_properties(benchmarks benchmarks_unchecked hello_csharp PROPERTIES EXCLUDE_FROM_ALL ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/check>")
  hybridizer_add_kernels(benchmarks_check EXECUTABLE SOURCES ${managed_sources} FLAVORS ${cpu_flavors})
  add_test(NAME bench.check COMMAND benchmarks_check check)
  add_skipped_test(bench.gpu "no GPU")
else()
  add_test(NAME bench.check COMMAND benchmarks check)
  add_test(NAME bench.gpu COMMAND benchmarks gpu --rounds 1)
  set_tests_properties(bench.gpu PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endif()
