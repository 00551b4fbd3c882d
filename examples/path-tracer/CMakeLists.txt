cmake_minimum_required(VERSION 3.25)
project(PathTracer NONE)

find_package(Hybridizer 4 REQUIRED)

# In Hybridizer's tree the PNG writer is example-project's. A copy of this project takes it along.
find_file(PNG_WRITER Png.cs PATHS . ../../example-project NO_DEFAULT_PATH REQUIRED)

hybridizer_add_kernels(path-tracer EXECUTABLE SOURCES Program.cs Scene.cs Shapes.cs Materials.cs "${PNG_WRITER}")
