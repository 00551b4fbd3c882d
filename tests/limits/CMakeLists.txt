# Large inputs, and those past the limits. The target `bench-transcoder` shows how its cost grows; it needs GNU time.
set(environment
    "TEST_TRANSCODER=$<TARGET_FILE:hybridizer>" "TEST_LIBRARIES=${HYBRIDIZER_LIB_DIRECTORY}" "DOTNET_ROOT=${main_ROOT}"
    "TEST_COMPILER=${main_COMPILER}" "TEST_REFERENCES=${main_PACK}" "TEST_WORK=${CMAKE_CURRENT_BINARY_DIR}/work")

foreach(name IN ITEMS large refusals)
  add_test(NAME limits/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(limits/${name} PROPERTIES LABELS limits ENVIRONMENT "${environment}")
endforeach()

add_custom_target(bench-transcoder USES_TERMINAL VERBATIM DEPENDS hybridizer hybridizer_assemblies
                  COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_CURRENT_SOURCE_DIR}/growth.sh")
