# Each script here builds .NET projects from the installed feed, with no other package source.
include(../scenarios/support/Scripts.cmake)
add_script_suite(msbuild)
set_tests_properties(msbuild/references msbuild/rebuilds msbuild/templates msbuild/failed-reference
                     msbuild/target-framework msbuild/library-framework PROPERTIES COST 30)
