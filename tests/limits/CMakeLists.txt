# Large inputs, and those past the limits. The target `bench-transcoder` shows how its cost grows; it needs GNU time.
describe_transcoder(environment)

foreach(name IN ITEMS large refusals)
  add_test(NAME limits/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(limits/${name} PROPERTIES LABELS limits COST 10 ENVIRONMENT "${environment}")
endforeach()

add_custom_target(bench-transcoder USES_TERMINAL VERBATIM DEPENDS hybridizer hybridizer_assemblies
                  COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_CURRENT_SOURCE_DIR}/growth.sh")
