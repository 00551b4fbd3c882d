# The conformance cases are clean under the sanitizers. These planted faults show that the sanitizers are watching.
if(HYBRIDIZER_SANITIZING_CXX STREQUAL HYBRIDIZER_CXX)
  add_skipped_test(sanitizers "needs clang++ with OpenMP, ASan and UBSan")
  return()
endif()

set(HYBRIDIZER_CXX "${HYBRIDIZER_SANITIZING_CXX}")
hybridizer_add_kernels(planted EXECUTABLE SOURCES Planted.cs FLAVORS OMP CHECKS OFF)

function(add_planted_fault name report)
  add_test(NAME sanitizers/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/is-fatal.sh" "${report}"
                                           "${HYBRIDIZER_WITH_SANITIZERS}" OMP $<TARGET_FILE:planted> ${name})
  set_tests_properties(sanitizers/${name} PROPERTIES TIMEOUT 120 ENVIRONMENT "DOTNET_ROOT=${main_ROOT}")
endfunction()

add_planted_fault(PastTheEnd "AddressSanitizer: heap-buffer-overflow")
add_planted_fault(PastTheFrame "AddressSanitizer: stack-buffer-overflow")
add_planted_fault(ByZero "runtime error: division by zero")
