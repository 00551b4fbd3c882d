# The satellite's format. After a change to the records, build the target refresh_manifest.
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIRECTORY cmocka.h REQUIRED)

add_executable(format_test format_test.c sample.c)
target_include_directories(format_test SYSTEM PRIVATE "${CMOCKA_INCLUDE_DIRECTORY}")
target_link_libraries(format_test PRIVATE hybridizer_manifest "${CMOCKA_LIBRARY}")
add_test(NAME manifest/format COMMAND format_test WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

# For the scenarios, which look for it in this folder.
add_executable(manifest_seal seal.c)
target_link_libraries(manifest_seal PRIVATE hybridizer_manifest)
set_target_properties(manifest_seal PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")

add_executable(manifest_mirror mirror.c)
target_link_libraries(manifest_mirror PRIVATE hybridizer_manifest)
set(mirror "${PROJECT_SOURCE_DIR}/src/managed/Native/ManifestRecords.cs")
add_test(NAME manifest/mirror COMMAND sh -c [["$0" | diff -u "$1" -]] $<TARGET_FILE:manifest_mirror> "${mirror}")
set_tests_properties(manifest/format manifest/mirror PROPERTIES LABELS manifest)

add_custom_target(refresh_manifest COMMAND manifest_mirror > "${mirror}" COMMAND format_test --store
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
