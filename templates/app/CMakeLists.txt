cmake_minimum_required(VERSION 3.25)
project(@NAME@ LANGUAGES CXX)

find_package(Hybridizer 4 REQUIRED)
hybridizer_add_kernels(@NAME@ EXECUTABLE SOURCES Program.cs SatelliteLoader.cs)
