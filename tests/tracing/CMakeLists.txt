# KernelTrace, hyb trace-diff, and that a call that is off leaves nothing behind.
set(flavors OMP)
if(HYBRIDIZER_NVCC AND HYBRIDIZER_TEST_CUDA_MATRIX)
  list(APPEND flavors CUDA)
else()
  add_skipped_test(tracing/lines/CUDA "needs nvcc and HYBRIDIZER_TEST_CUDA_MATRIX")
endif()
hybridizer_add_kernels(traced EXECUTABLE SOURCES Traced.cs FLAVORS ${flavors} TRACE_LEVEL 3)
hybridizer_add_kernels(gated EXECUTABLE SOURCES Gated.cs FLAVORS ${flavors}
                       TRACE_LEVEL 2 TRACE_MASK 6 TRACE_BLOCK 1 TRACE_IDS 200-300)

describe_transcoder(environment "TEST_HYB=$<TARGET_FILE:hyb>" OMP_WAIT_POLICY=passive)

function(add_tracing_test name)
  add_test(NAME tracing/${name} COMMAND ${ARGN})
  set_tests_properties(tracing/${name} PROPERTIES LABELS tracing TIMEOUT 120 SKIP_RETURN_CODE 77
                       ENVIRONMENT "${environment}")
endfunction()

set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
foreach(flavor IN LISTS flavors)
  add_tracing_test(lines/${flavor} ${prefix_${flavor}} "${CMAKE_CURRENT_SOURCE_DIR}/lines.sh" ${flavor}
                   $<TARGET_FILE:traced> $<TARGET_FILE:gated>)
endforeach()
add_tracing_test(costless "${CMAKE_CURRENT_SOURCE_DIR}/costless.sh")
add_tracing_test(trace-diff "${CMAKE_CURRENT_SOURCE_DIR}/trace-diff.sh")
