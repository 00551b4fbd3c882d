cmake_minimum_required(VERSION 3.25)
project(@NAME@ LANGUAGES CXX)

find_package(Hybridizer 4 REQUIRED)
hybridizer_add_kernels(@NAME@ EXECUTABLE SOURCES Program.cs SatelliteLoader.cs)

enable_testing()
add_test(NAME cpu COMMAND @NAME@)
add_test(NAME gpu COMMAND @NAME@)
set_tests_properties(cpu PROPERTIES ENVIRONMENT HYBRIDIZER_FLAVOR=OMP)
set_tests_properties(gpu PROPERTIES ENVIRONMENT HYBRIDIZER_FLAVOR=CUDA LABELS gpu)
