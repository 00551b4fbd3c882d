# Built by hunt.sh, which writes the kernels to the build folder.
cmake_minimum_required(VERSION 3.25)
project(hunt LANGUAGES NONE)
find_package(Hybridizer REQUIRED)

file(GLOB checker "../checker/*.cs")
hybridizer_add_kernels(check EXECUTABLE SOURCES ${checker} "${CMAKE_BINARY_DIR}/Kernels.cs" FLAVORS ${FLAVOR}
                       CUDA_ARCHITECTURES native)
