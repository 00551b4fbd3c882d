# The target `bench-build` builds one folder that runs wherever there is a .NET runtime. The targets `bench` and
# `bench-cpu` build it and run the GPU suite and the CPU suite. docs/performance.md says what they measure.
set(HYBRIDIZER_BENCH_WITHOUT "" CACHE STRING
    "What the benchmarks leave out: folders of workloads/, RIVALS, FAST_MATH, UNCHECKED, CPU or CUDA")
set(without ${HYBRIDIZER_BENCH_WITHOUT})
if(NOT HYBRIDIZER_NVCC)
  list(APPEND without CUDA)
endif()

set(bin "${CMAKE_CURRENT_BINARY_DIR}/bin")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${bin}>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${bin}>")

set(cpu_flavors OMP)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND cpu_flavors AVX2 AVX512)
endif()
set(flavors "")
if(NOT CPU IN_LIST without)
  list(APPEND flavors ${cpu_flavors})
endif()
if(NOT CUDA IN_LIST without)
  list(APPEND flavors CUDA)
endif()

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cs suites/*.cs)
hybridizer_add_kernels(benchmarks_harness SOURCES ${harness_sources} FLAVORS OMP)
set(targets benchmarks_harness)

# A kernel library is also for C, which cannot pass objects. So each assembly with kernels is a program.
function(add_bench_program name)
  hybridizer_add_kernels(${name} EXECUTABLE REFERENCES benchmarks_harness SOURCES Program.cs ${ARGN})
  set(targets ${targets} ${name} PARENT_SCOPE)
endfunction()

file(GLOB program_sources CONFIGURE_DEPENDS programs/*.cs)
add_bench_program(benchmarks ${program_sources} FLAVORS ${flavors})

# As in harness/Catalog.cs, with the slowest to compile first.
set(parts primitives linq irregular allocating dense stencils tuned
          unseen1_polybench unseen1_rodinia unseen1_applications
          unseen2_polybench unseen2_rodinia unseen2_applications)
list(REMOVE_ITEM parts "" ${without})
foreach(part IN LISTS parts)
  file(GLOB sources CONFIGURE_DEPENDS workloads/${part}/*.cs)
  add_bench_program(benchmarks_${part} ${sources} FLAVORS ${flavors})
  # Another build has structs of its own, and the unseen sets declare theirs beside the kernels.
  if(NOT CUDA IN_LIST flavors OR part MATCHES "^unseen")
    continue()
  endif()
  if(part STREQUAL "tuned" AND NOT UNCHECKED IN_LIST without)
    add_bench_program(benchmarks_${part}_unchecked ${sources} FLAVORS CUDA CHECKS OFF)
  elseif(NOT part STREQUAL "tuned" AND NOT FAST_MATH IN_LIST without)
    add_bench_program(benchmarks_${part}_fast_math ${sources} FLAVORS CUDA FAST_MATH)
  endif()
endforeach()

add_subdirectory(handwritten)
list(APPEND targets benchmarks_handwritten)
if(CUDA IN_LIST flavors)
  hybridizer_add_kernels(hello_csharp EXECUTABLE SOURCES hello/Hello.cs FLAVORS CUDA)
  list(APPEND targets hello_csharp)
endif()

add_custom_target(bench-build)
add_dependencies(bench-build ${targets})
add_custom_target(bench COMMAND benchmarks gpu USES_TERMINAL VERBATIM)
add_custom_target(bench-cpu COMMAND benchmarks cpu USES_TERMINAL VERBATIM)
add_dependencies(bench bench-build)
add_dependencies(bench-cpu bench-build)

# These fail on a wrong result, never on a time.
if(HYBRIDIZER_NVCC AND HYBRIDIZER_FOR_GPU)
  add_test(NAME bench.check COMMAND benchmarks check)
  add_test(NAME bench.gpu COMMAND benchmarks gpu --rounds 1)
  add_test(NAME bench.gpu-odd-sizes COMMAND benchmarks gpu --rounds 1 --odd-sizes)
  set_tests_properties(bench.gpu bench.gpu-odd-sizes PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON COST 60)
else()
  # All that would take minutes to compile, so it is built only when it is named. One program does for the check.
  set_target_properties(${targets} PROPERTIES EXCLUDE_FROM_ALL ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/check>")
  if(HYBRIDIZER_TEST_SHORT)
    set(HYBRIDIZER_CXX "${HYBRIDIZER_QUICK_CXX}")
    add_test_left_out(bench.check-optimised)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS workloads/*/*.cs)
  hybridizer_add_kernels(benchmarks_check EXECUTABLE SOURCES Program.cs ${harness_sources} ${program_sources}
                         ${sources} FLAVORS ${cpu_flavors})
  add_test(NAME bench.check COMMAND benchmarks_check check)
  add_skipped_test(bench.gpu "no GPU")
endif()
