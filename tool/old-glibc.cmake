# A toolchain file for programs that run on any Linux with glibc 2.28 or later: the system's GCC, with that glibc's
# headers and libraries. `set_up_old_glibc` in setup.sh fetches those, and the libraries that are linked in.
cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.tools/linux")
set(CMAKE_SYSROOT "${prefix}/x86_64-conda-linux-gnu/sysroot")
# In spite of a sysroot, GCC looks in the system's own folder first.
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"-B${CMAKE_SYSROOT}/usr/lib64\" \"-L${CMAKE_SYSROOT}/usr/lib64\"")
endforeach()

foreach(variable EXPAT_INCLUDE_DIR ZLIB_INCLUDE_DIR HYBRIDIZER_PCRE2_HEADERS)
  set(${variable} "${prefix}/include" CACHE PATH "")
endforeach()
set(EXPAT_LIBRARY "${prefix}/lib/libexpat.a" CACHE FILEPATH "")
set(ZLIB_LIBRARY "${prefix}/lib/libz.a" CACHE FILEPATH "")
set(HYBRIDIZER_PCRE2_LIBRARY "${prefix}/lib/libpcre2-8.a" CACHE FILEPATH "")
