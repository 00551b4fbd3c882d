# Each script here is a test that uses the installed package as a user would; support/scenario.sh has its vocabulary.
include(support/Scripts.cmake)
add_script_suite(scenarios)
set_tests_properties(scenarios/subproject scenarios/primitives scenarios/second-cmake PROPERTIES COST 30)
