add_executable(hybridizer hybridizer.c)
target_link_libraries(hybridizer PRIVATE hybridizer_transcoder)
target_compile_definitions(hybridizer PRIVATE HYBRIDIZER_VERSION="${PROJECT_VERSION}")

add_executable(hyb hyb.c)
target_link_libraries(hyb PRIVATE hybridizer_hyb)
target_compile_definitions(hyb PRIVATE HYBRIDIZER_VERSION="${PROJECT_VERSION}")
