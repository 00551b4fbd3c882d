# A benchmark is a Benchmark subclass in a .cs file, and its hand-written rival in a .cu file.
# The target `benchmarks` builds them into one folder that runs wherever there are a GPU and a .NET runtime;
# the target `bench` builds and runs them.
if(NOT HYBRIDIZER_NVCC)
  add_test(NAME bench.results COMMAND sh -c "echo 'skipped: nvcc was not found'; exit 77")
  set_tests_properties(bench.results PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

file(GLOB managed_sources CONFIGURE_DEPENDS *.cs)
file(GLOB cuda_sources CONFIGURE_DEPENDS *.cu)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/bin>")
hybridizer_add_kernels(benchmarks EXECUTABLE SOURCES ${managed_sources} FLAVORS CUDA)

set(nvcc_options -O3 -shared -Xcompiler -fPIC)
foreach(architecture IN LISTS HYBRIDIZER_TEST_ARCHITECTURES)
  list(APPEND nvcc_options -gencode "arch=compute_${architecture},code=[sm_${architecture},compute_${architecture}]")
endforeach()
add_custom_command(OUTPUT bin/libhandwritten.so
                   COMMAND "${CMAKE_COMMAND}" -E make_directory bin
                   COMMAND "${HYBRIDIZER_NVCC}" ${nvcc_options} -o bin/libhandwritten.so ${cuda_sources}
                   DEPENDS ${cuda_sources} VERBATIM)
add_custom_target(handwritten_benchmarks DEPENDS bin/libhandwritten.so)
add_dependencies(benchmarks handwritten_benchmarks)

add_custom_target(bench COMMAND "${CMAKE_COMMAND}" -E env HYBRIDIZER_FLAVOR=CUDA "$<TARGET_FILE:benchmarks>"
                  USES_TERMINAL VERBATIM)
add_dependencies(bench benchmarks)

# It fails on a wrong result, never on a time.
add_test(NAME bench.results COMMAND benchmarks)
set_tests_properties(bench.results PROPERTIES ENVIRONMENT HYBRIDIZER_FLAVOR=CUDA SKIP_RETURN_CODE 77 RUN_SERIAL ON)
