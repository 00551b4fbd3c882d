# Each script here builds .NET projects from the installed feed, with no other package source.
include(../scenarios/support/Scripts.cmake)
add_script_suite(msbuild)
