# A project as a user would write it. Each bug is a file, and `gallery NAME` runs it.
cmake_minimum_required(VERSION 3.25)
project(gallery LANGUAGES C)
find_package(Hybridizer REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cs)
list(FILTER sources EXCLUDE REGEX "/(FastSum|OtherStride).cs$")
hybridizer_add_kernels(gallery EXECUTABLE SOURCES ${sources})

# One needs an option of its own, and the other does not build.
hybridizer_add_kernels(fast-sum EXECUTABLE SOURCES Program.cs FastSum.cs FAST_MATH $<NOT:$<CONFIG:Debug>>)
hybridizer_add_kernels(other-stride EXECUTABLE SOURCES Program.cs OtherStride.cs)
set_target_properties(fast-sum other-stride PROPERTIES EXCLUDE_FROM_ALL ON)
