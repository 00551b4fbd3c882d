# What the transcoder and hyb share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hybridizer_support STATIC ${sources})
target_link_libraries(hybridizer_support PUBLIC hybridizer_system)
