# Large inputs, and those past the limits. The target `bench-transcoder` shows how its cost grows; it needs GNU time.
describe_transcoder(environment)

foreach(name IN ITEMS large refusals)
  add_test(NAME limits/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(limits/${name} PROPERTIES LABELS limits COST 10 ENVIRONMENT "${environment}")
endforeach()

add_custom_target(bench-transcoder USES_TERMINAL VERBATIM DEPENDS hybridizer hybridizer_assemblies
                  COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_CURRENT_SOURCE_DIR}/growth.sh")

set(lines "")
foreach(i RANGE 1 2000)
  string(APPEND lines "if (a[${i}] > x) x += ${i}; else a[${i}] = x;\n" "x = x * 31 + ${i};\n" "totals.Sum += first++;\n"
                      "recent[x & 3] ^= totals.Last = x >> 3;\n" "if (stop == ${i}) return x;\n")
endforeach()
configure_file(LongMethod.cs.in LongMethod.cs @ONLY)
use_variant(main debug)
set(HYBRIDIZER_CXX "${HYBRIDIZER_QUICK_CXX}")
set(flavors OMP)
if(HYBRIDIZER_NVCC AND HYBRIDIZER_TEST_CUDA_MATRIX)
  list(APPEND flavors CUDA)
else()
  add_skipped_test(limits/long-method/CUDA "needs nvcc and HYBRIDIZER_TEST_CUDA_MATRIX")
endif()
hybridizer_add_kernels(long-method EXECUTABLE SOURCES ../conformance/Harness.cs "${CMAKE_CURRENT_BINARY_DIR}/LongMethod.cs"
                       FLAVORS ${flavors})
set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
foreach(flavor IN LISTS flavors)
  add_test(NAME limits/long-method/${flavor} COMMAND ${prefix_${flavor}} $<TARGET_FILE:long-method> ${flavor})
  set_tests_properties(limits/long-method/${flavor} PROPERTIES LABELS limits SKIP_RETURN_CODE 77
                       ENVIRONMENT "HYBRIDIZER_FLAVOR=${flavor};DOTNET_ROOT=${main_ROOT}")
endforeach()
