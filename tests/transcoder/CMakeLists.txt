# The transcoder on its own: what it says and writes. Whether the code is right is tested in conformance/.
# Each file in cases/ is one test, with its expectations inside (see check.sh); the target `golden` rewrites the .golden files.
describe_transcoder(environment)

file(GLOB cases CONFIGURE_DEPENDS cases/*.cs)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME transcoder/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${case}")
  list(APPEND tests transcoder/${name})
endforeach()
add_test(NAME transcoder/inputs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/inputs.sh")
add_test(NAME transcoder/options COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/options.sh")
add_test(NAME transcoder/dump-ir COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/dump-ir.sh")
add_test(NAME transcoder/lines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lines.sh" "${PROJECT_SOURCE_DIR}/docs/diagnostics.md")
list(APPEND tests transcoder/dump-ir transcoder/lines)
add_test(NAME transcoder/embedded-pdb COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/embedded-pdb.sh")

add_executable(verifier_test verifier_test.c)
target_link_libraries(verifier_test PRIVATE hybridizer_transcoder cmocka)
add_test(NAME transcoder/verifier
         COMMAND verifier_test "${main_FRAMEWORK}" "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.KernelLibrary.dll")
set_tests_properties(${tests} transcoder/inputs transcoder/options transcoder/embedded-pdb transcoder/verifier
                     PROPERTIES LABELS transcoder TIMEOUT 120 ENVIRONMENT "${environment}")

add_custom_target(golden VERBATIM DEPENDS hybridizer hybridizer_assemblies
                  COMMAND "${CMAKE_COMMAND}" -E env ${environment} TEST_REFRESH=1 "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${cases})
