file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(hybridizer_transcoder STATIC ${sources})
target_include_directories(hybridizer_transcoder PUBLIC . ../device)

find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(hybridizer_transcoder PUBLIC hybridizer_manifest hybridizer_support PRIVATE EXPAT::EXPAT ZLIB::ZLIB m)
