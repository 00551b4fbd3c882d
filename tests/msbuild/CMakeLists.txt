# Each script here builds .NET projects from the installed feed, with no other package source.
include(../scenarios/support/Scripts.cmake)
add_script_suite(msbuild)
set_tests_properties(msbuild/references msbuild/rebuilds msbuild/templates msbuild/failed-reference
                     msbuild/target-framework msbuild/library-framework msbuild/library-package PROPERTIES COST 30)

# Packs this version's stored package anew. That of a version which has been released is never replaced.
add_custom_target(refresh_stored_package
                  COMMAND "${CMAKE_COMMAND}" -E env STORE_VERSION=${PROJECT_VERSION} "${CMAKE_CTEST_COMMAND}"
                          --output-on-failure -R "^msbuild/stored-package$"
                  DEPENDS hybridizer_package hybridizer_feed VERBATIM)
