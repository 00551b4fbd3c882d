cmake_minimum_required(VERSION 3.25)
project(@NAME@ LANGUAGES C)

find_package(Hybridizer 4 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")

add_executable(@NAME@ main.c)
hybridizer_add_kernels(@NAME@ SOURCES Kernels.cs)

enable_testing()
add_test(NAME cpu COMMAND @NAME@)
add_test(NAME gpu COMMAND @NAME@)
set_tests_properties(cpu PROPERTIES ENVIRONMENT HYBRIDIZER_FLAVOR=OMP)
set_tests_properties(gpu PROPERTIES ENVIRONMENT HYBRIDIZER_FLAVOR=CUDA LABELS gpu)
