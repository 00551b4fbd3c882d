cmake_minimum_required(VERSION 3.25)
project(effect NONE)
find_package(Hybridizer REQUIRED)
# As a program, so that its folder holds all that it needs.
hybridizer_add_kernels(effect EXECUTABLE SOURCES Effect.cs FLAVORS OMP DEFINES ${VERSION})
