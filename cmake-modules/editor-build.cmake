# Run in the build folder by HybridizerEditor.targets. An editor builds several projects at once, and a build folder
# takes one build at a time.
file(LOCK hybridizer-projects/lock GUARD PROCESS)
execute_process(COMMAND "${CMAKE_COMMAND}" --build . --target "$ENV{HYBRIDIZER_TARGET}"
                        --config "$ENV{HYBRIDIZER_CONFIGURATION}"
                RESULT_VARIABLE status)
if(status)
  message(FATAL_ERROR "the build of $ENV{HYBRIDIZER_TARGET} failed")
endif()
