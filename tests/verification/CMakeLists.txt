# HYBRIDIZER_VERIFY. AVX2 stands in for a GPU as the flavor that OMP can be the reference of.
set(flavors OMP)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND flavors AVX2)
endif()
if(HYBRIDIZER_NVCC AND HYBRIDIZER_TEST_CUDA_MATRIX)
  list(APPEND flavors CUDA)
else()
  add_skipped_test(verification/CUDA "needs nvcc and HYBRIDIZER_TEST_CUDA_MATRIX")
endif()
hybridizer_add_kernels(verified EXECUTABLE SOURCES Verified.cs FLAVORS ${flavors} NO_WARN HYB0206 HYB0207 HYB0501)

set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
foreach(flavor IN LISTS flavors)
  add_test(NAME verification/${flavor}
           COMMAND ${prefix_${flavor}} "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${flavor} $<TARGET_FILE:verified>)
  set_tests_properties(verification/${flavor} PROPERTIES LABELS verification COST 10 TIMEOUT 120 SKIP_RETURN_CODE 77
                       ENVIRONMENT "DOTNET_ROOT=${main_ROOT};TEST_WORK=${CMAKE_CURRENT_BINARY_DIR}/work;OMP_WAIT_POLICY=passive")
endforeach()
