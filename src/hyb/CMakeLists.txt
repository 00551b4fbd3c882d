file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(hybridizer_hyb STATIC ${sources})
target_link_libraries(hybridizer_hyb PUBLIC hybridizer_manifest hybridizer_support)
# For its reader of metadata.
target_link_libraries(hybridizer_hyb PUBLIC hybridizer_transcoder)
target_include_directories(hybridizer_hyb PUBLIC . ../device)
find_path(HYBRIDIZER_PCRE2_HEADERS pcre2.h REQUIRED)
find_library(HYBRIDIZER_PCRE2_LIBRARY pcre2-8 REQUIRED)
target_include_directories(hybridizer_hyb SYSTEM PRIVATE "${HYBRIDIZER_PCRE2_HEADERS}")
target_link_libraries(hybridizer_hyb PRIVATE "${HYBRIDIZER_PCRE2_LIBRARY}" m)
set_source_files_properties(pipeline/cpu_compiler.c PROPERTIES
                            COMPILE_DEFINITIONS "HYBRIDIZER_UCRT_SCRIPT=\"${HYBRIDIZER_UCRT_SCRIPT}\"")
