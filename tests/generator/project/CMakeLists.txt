# Built by hunt.sh: without FLAVOR the writer, and with one the checker of the kernels in the build folder.
cmake_minimum_required(VERSION 3.25)
project(hunt LANGUAGES NONE)
find_package(Hybridizer REQUIRED)

if(FLAVOR)
  file(GLOB_RECURSE checker "../checker/*.cs")
  hybridizer_add_kernels(check EXECUTABLE SOURCES ${checker} "${CMAKE_BINARY_DIR}/Kernels.cs" FLAVORS ${FLAVOR}
                         REPORT_LOOPS ${REPORT_LOOPS})
else()
  file(GLOB_RECURSE writer "../writer/*.cs")
  # The package is the one way to compile C# that every installation has, and its programs need an entry point.
  hybridizer_add_kernels(write EXECUTABLE SOURCES ${writer} Idle.cs FLAVORS OMP)
endif()
