cmake_minimum_required(VERSION 3.25)
project(HybridizerExamples LANGUAGES CXX)

find_package(Hybridizer 4 REQUIRED)

hybridizer_add_kernels(vector-add EXECUTABLE SOURCES VectorAdd.cs SatelliteLoader.cs)
hybridizer_add_kernels(reduction EXECUTABLE SOURCES Reduction.cs SatelliteLoader.cs)
hybridizer_add_kernels(mandelbrot EXECUTABLE SOURCES Mandelbrot.cs Png.cs SatelliteLoader.cs)
hybridizer_add_kernels(blas EXECUTABLE SOURCES Blas.cs SatelliteLoader.cs)
