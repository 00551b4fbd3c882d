# Hybridizer inside other people's processes: logs, metrics, Dispose and plug-ins.
set(HYBRIDIZER_CXX "${HYBRIDIZER_QUICK_CXX}")
set(environment MALLOC_PERTURB_=165 CUDA_VISIBLE_DEVICES=-1 OMP_WAIT_POLICY=passive "DOTNET_ROOT=${main_ROOT}")

hybridizer_add_kernels(observed EXECUTABLE SOURCES Observed.cs FLAVORS OMP)
add_test(NAME hosting/observed COMMAND $<TARGET_FILE:observed>)
add_test_on_double(observed-on-double observed)

hybridizer_add_kernels(plugins EXECUTABLE SOURCES PlugIns.cs FLAVORS OMP)
add_test(NAME hosting/plug-ins
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/plug-ins.sh" $<TARGET_FILE:plugins> $<TARGET_FILE:cuda_double_disguise>
                 $<TARGET_FILE_DIR:cuda_double> "${CMAKE_COMMAND}" "-DHybridizer_DIR=${PROJECT_BINARY_DIR}/lib/cmake/Hybridizer"
                 "-DHYBRIDIZER_DOTNET=${HYBRIDIZER_DOTNET}" "-DHYBRIDIZER_CXX=${HYBRIDIZER_CXX}")
set_tests_properties(hosting/observed hosting/plug-ins PROPERTIES ENVIRONMENT "${environment}" LABELS hosting TIMEOUT 180)
