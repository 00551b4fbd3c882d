cmake_minimum_required(VERSION 3.25)
project(Heat C)

find_package(Hybridizer 4 REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)

hybridizer_add_kernels(heat EXECUTABLE SOURCES Program.cs Strip.cs Ranks.cs)

# .NET finds the library beside the program.
add_library(ranks MODULE ranks.c)
target_link_libraries(ranks PRIVATE MPI::MPI_C)
set_target_properties(ranks PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:heat>" WINDOWS_EXPORT_ALL_SYMBOLS ON)
