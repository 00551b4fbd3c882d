# For the transcoder and hyb. The runtime compiles the reader by itself.
add_library(hybridizer_manifest STATIC reader.c schema.c writer.c)
target_include_directories(hybridizer_manifest PUBLIC ../device)
target_link_libraries(hybridizer_manifest PUBLIC hybridizer_support)
