# What the transcoder and hyb share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hybridizer_support STATIC ${sources})
target_include_directories(hybridizer_support PUBLIC ..)
target_compile_definitions(hybridizer_support PRIVATE _XOPEN_SOURCE=700)

find_package(Threads REQUIRED)
target_link_libraries(hybridizer_support PRIVATE Threads::Threads)
