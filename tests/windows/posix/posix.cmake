# Lets the targets of ../../runtime, which includes this file first, build for Windows as they are.
set(here "${CMAKE_CURRENT_LIST_DIR}")
add_library(windows_posix STATIC "${here}/posix.c")
target_link_libraries(windows_posix PUBLIC hybridizer_system)
target_link_options(windows_posix INTERFACE "LINKER:-u,dlopen")
link_libraries(windows_posix)
add_link_options("$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:LINKER:--export-all-symbols,--exclude-libs,ALL>")

foreach(header dlfcn.h sys/mman.h)
  file(CONFIGURE OUTPUT "posix/${header}" CONTENT "")
endforeach()
include_directories("${CMAKE_CURRENT_BINARY_DIR}/posix")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${here}/posix.h>")

set(CMOCKA_INCLUDE_DIRECTORY "${here}")
set(CMOCKA_LIBRARY windows_posix)
