# How a runner chooses its flavor and satellite. What a launch does is tested in conformance/runtime.
hybridizer_add_kernels(choice EXECUTABLE SOURCES Choice.cs FLAVORS OMP)

# The GPU is hidden, so that every machine takes the same path. PATTERN must match stderr and stdout together.
function(add_choice_test name forced pattern)
  add_test(NAME managed/${name} COMMAND $<TARGET_FILE:choice> ${ARGN})
  set_tests_properties(managed/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}" LABELS managed TIMEOUT 60
                       ENVIRONMENT "CUDA_VISIBLE_DEVICES=-1;HYBRIDIZER_FLAVOR=${forced};DOTNET_ROOT=${main_ROOT}")
endfunction()

set(ran "OMP 1\nOMP 2\n$")
set(note "hybridizer: no GPU[^\n]*\n")
add_choice_test(own-satellite "" "^${ran}" OMP)
add_choice_test(relative-name "" "^${ran}" OMP choice_OMP.dll)
add_choice_test(no-gpu-is-noted-once "" "^${note}${ran}" CUDA)
add_choice_test(no-gpu-with-a-cuda-name "" "^${note}${ran}" CUDA choice_CUDA.dll)
add_choice_test(forced-flavor OMP "^${ran}" AVX)
add_choice_test(forced-flavor-with-a-cuda-name OMP "^${ran}" CUDA choice_CUDA.dll)
add_choice_test(forced-cuda-does-not-fall-back CUDA "^refused: .*/choice_CUDA.dll" OMP)
add_choice_test(unknown-flavor Vulkan "^refused: HYBRIDIZER_FLAVOR is 'Vulkan'" OMP)
add_choice_test(missing-satellite "" "^refused: .*Paths tried:.*/other_OMP.dll" OMP other_OMP.dll)
add_choice_test(not-a-satellite "" "^refused: .*/choice.dll" OMP choice.dll)

# What only the CUDA flavor, or a second GPU, makes the managed library do.
if(HYBRIDIZER_TEST_SANITIZERS)
  add_skipped_test(managed/three-gpus "its program is built for the sanitizers")
else()
  add_test_on_double(three-gpus conformance-runtime-release-net${main_MAJOR}
                     CUDA RunnerPerDevice RecordedLaunches KeptResident ResidentArguments ResidentFamily ResidentSpans
                     DeviceCalls)
  add_test_on_double(host-code-on-double conformance-runtime-release-net${main_MAJOR}
                     CUDA FunctionPointerValues HostPointers LazyStaticConstructors LongOutput ReadOnlyViews)
  add_test_on_double(residents-on-double conformance-crossing-release-net${main_MAJOR}
                     CUDA DisposedWhileInUse FreedDeviceHandles HeldResidentSpans ResidentSpanLifetimes
                     ResidentStoresAtOnce)
  add_test_on_double(tasks-on-double conformance-interfaces-release-net${main_MAJOR}
                     CUDA AwaitedLaunches PolledTokens StoppedKernels)
  add_test_on_double(views-on-double conformance-interfaces-release-net${main_MAJOR} CUDA ResidentCopies ResidentViews)
  # So that a runner can be on the CPU.
  set_property(TEST managed/residents-on-double APPEND PROPERTY ENVIRONMENT HYBRIDIZER_FLAVOR=)
  add_test_on_double(stores-on-double conformance-crossing-release-net${main_MAJOR}
                     CUDA AtomicsBeforeFault ConcurrentLaunches HostWritesDuringLaunch StoresBeforeFault
                     UndoneBesideOthers)
  add_test_on_double(new-objects-on-double conformance-crossing-release-net${main_MAJOR}
                     CUDA MadeGraphs MadeValues MadeCollections MadeClones MadeBeforeFault MadeBeforeSecondRun
                     MadeTablesOfChangedKeys LaunchesFromGetHashCode)
  add_test_on_double(one-heap-on-double conformance-crossing-release-net${main_MAJOR} CUDA HeapsOfManyThreads)
  set_property(TEST managed/one-heap-on-double APPEND PROPERTY ENVIRONMENT HYBRIDIZER_HEAP_BYTES=700000000)
  add_test_on_double(full-log-on-double conformance-runtime-release-net${main_MAJOR} CUDA LongOutput)
  set_property(TEST managed/full-log-on-double APPEND PROPERTY ENVIRONMENT HYBRIDIZER_OUTPUT_BYTES=65536)
endif()

hybridizer_add_kernels(profiled EXECUTABLE SOURCES Profiled.cs FLAVORS OMP)
add_test_on_double(profile-on-double profiled)
add_test(NAME managed/profile COMMAND $<TARGET_FILE:profiled>)
set_tests_properties(managed/profile PROPERTIES LABELS managed TIMEOUT 120
                     ENVIRONMENT "HYBRIDIZER_FLAVOR=OMP;OMP_WAIT_POLICY=passive;DOTNET_ROOT=${main_ROOT}")

set(flavors OMP)
if(HYBRIDIZER_NVCC)
  list(APPEND flavors CUDA)
  add_test(NAME managed/stress-on-gpu COMMAND "${HYBRIDIZER_WITH_GPU}" $<TARGET_FILE:stressed>)
  # It fills the GPU's memory.
  set_tests_properties(managed/stress-on-gpu PROPERTIES LABELS managed TIMEOUT 300 SKIP_RETURN_CODE 77 RUN_SERIAL ON
                       ENVIRONMENT "HYBRIDIZER_FLAVOR=CUDA;DOTNET_ROOT=${main_ROOT}")
else()
  add_skipped_test(managed/stress-on-gpu "nvcc was not found")
endif()
hybridizer_add_kernels(stressed EXECUTABLE SOURCES Stressed.cs Stressed.Failures.cs Stressed.Memory.cs
                       FLAVORS ${flavors})
add_test_on_double(stress-on-double stressed)
add_test(NAME managed/stress COMMAND $<TARGET_FILE:stressed>)
set_tests_properties(managed/stress PROPERTIES LABELS managed TIMEOUT 120
                     ENVIRONMENT "HYBRIDIZER_FLAVOR=OMP;DOTNET_ROOT=${main_ROOT}")
# Waking a team of threads a million times would be most of the work.
set_property(TEST managed/stress managed/stress-on-double APPEND PROPERTY ENVIRONMENT
             OMP_NUM_THREADS=1 CUDA_DOUBLE_MEMORY_BYTES=67108864)
