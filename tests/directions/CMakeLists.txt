# What the build and a launch prove about the bytes of arrays. The driver's double fills new memory with garbage, so a
# wrong proof spoils the cases' results; footprints.txt holds the proofs against getting weaker.
set(cases ProvedLoopRanges ProvedThreadRanges)
list(TRANSFORM cases REPLACE ".+" "../conformance/crossing/\\0.cs" OUTPUT_VARIABLE sources)
hybridizer_add_kernels(proved EXECUTABLE SOURCES ../conformance/Harness.cs ${sources} FLAVORS OMP)
add_test(NAME directions/footprints COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/footprints.sh" $<TARGET_FILE:proved>
                                            $<TARGET_FILE:cuda_double_disguise>)
set(environment "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cuda_double>" OMP_WAIT_POLICY=passive "DOTNET_ROOT=${main_ROOT}")
set_tests_properties(directions/footprints PROPERTIES ENVIRONMENT "${environment}" LABELS directions TIMEOUT 120)
