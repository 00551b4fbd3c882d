# Every folder here that has a CMakeLists.txt is a suite. A suite can call hybridizer_add_kernels, and finds the
# product in HYBRIDIZER_BIN_DIRECTORY and HYBRIDIZER_LIB_DIRECTORY. A test that cannot run on this machine exits with 77.
# One that takes more than a few seconds states about how many as its COST, so that a first run does not end on it.

# Put before a command, this skips it where there is no GPU.
set(HYBRIDIZER_WITH_GPU "${CMAKE_CURRENT_SOURCE_DIR}/with-gpu.sh")

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
set(architectures 90)
set(HYBRIDIZER_HAS_GPU OFF)
if(cards MATCHES "^([0-9]+)\\.([0-9])")
  set(architectures ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  set(HYBRIDIZER_HAS_GPU ON)
endif()
set(HYBRIDIZER_TEST_ARCHITECTURES ${architectures} CACHE STRING "The CUDA architectures of the tests, as numbers")
set(CMAKE_CUDA_ARCHITECTURES ${HYBRIDIZER_TEST_ARCHITECTURES})
option(HYBRIDIZER_TEST_SHORT "Leave out the slowest compilations, as ./build.sh test does without --all" OFF)
option(HYBRIDIZER_TEST_CUDA_MATRIX "Build CUDA satellites for every SDK and kind of IL, not only the main one" OFF)
# Whether CUDA code will run: here, or on the machine that the full matrix is carried to.
if(HYBRIDIZER_HAS_GPU OR HYBRIDIZER_TEST_CUDA_MATRIX)
  set(HYBRIDIZER_FOR_GPU ON)
else()
  set(HYBRIDIZER_FOR_GPU OFF)
endif()

# The SDKs under test: main_ROOT and main_MAJOR, and second_ROOT and second_MAJOR if there is another.
_hybridizer_describe_dotnet(main "${HYBRIDIZER_DOTNET}" "${HYBRIDIZER_DOTNET_VERSION}")
if(HYBRIDIZER_SECOND_DOTNET)
  _hybridizer_describe_dotnet(second "${HYBRIDIZER_SECOND_DOTNET}" "")
  if(second_MAJOR EQUAL main_MAJOR)
    _hybridizer_describe_dotnet(second "${HYBRIDIZER_SECOND_DOTNET}" 8)
  endif()
endif()

# The caller's next programs are built by SDK, which is main or second, to IL that is release or debug.
function(use_variant sdk il)
  set(HYBRIDIZER_DOTNET "${${sdk}_ROOT}/dotnet")
  set(HYBRIDIZER_DOTNET_VERSION ${${sdk}_MAJOR})
  string(COMPARE EQUAL ${il} debug _HYBRIDIZER_DEBUG_IL)
  return(PROPAGATE HYBRIDIZER_DOTNET HYBRIDIZER_DOTNET_VERSION _HYBRIDIZER_DEBUG_IL)
endfunction()

# The environment that transcoder/support.sh reads, and any further variables.
function(describe_transcoder result)
  set(${result} "TEST_TRANSCODER=$<TARGET_FILE:hybridizer>" "TEST_LIBRARIES=${HYBRIDIZER_LIB_DIRECTORY}"
      "DOTNET_ROOT=${main_ROOT}" "TEST_COMPILER=${main_COMPILER}" "TEST_REFERENCES=${main_PACK}"
      "TEST_WORK=${CMAKE_CURRENT_BINARY_DIR}/work" ${ARGN} PARENT_SCOPE)
endfunction()

# Runs a program that has an OMP satellite on the double of the CUDA driver.
function(add_test_on_double name program)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME suite)
  add_test(NAME ${suite}/${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/managed/on-double.sh"
           $<TARGET_FILE:${program}> $<TARGET_FILE:cuda_double_disguise> ${ARGN})
  set(environment "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cuda_double>" CUDA_DOUBLE_DEVICES=3 HYBRIDIZER_FLAVOR=CUDA
                  HYBRIDIZER_OVERLAP=0 OMP_WAIT_POLICY=passive "DOTNET_ROOT=${main_ROOT}")
  set_tests_properties(${suite}/${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${suite} TIMEOUT 120)
endfunction()

function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")
endfunction()

function(add_test_left_out name)
  add_skipped_test(${name} "left to ./build.sh test --all")
endfunction()

# Either of these can stand in HYBRIDIZER_CXX, for a program whose kernels are also built with the real flags elsewhere.
set(HYBRIDIZER_QUICK_CXX "${CMAKE_CURRENT_SOURCE_DIR}/support/quick-cxx.sh")
set(HYBRIDIZER_SANITIZING_CXX "${CMAKE_CURRENT_SOURCE_DIR}/support/sanitizing-cxx.sh")
set(HYBRIDIZER_WITH_SANITIZERS "${CMAKE_CURRENT_SOURCE_DIR}/support/with-sanitizers.sh")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/probe.cpp" "#include <omp.h>\n")
execute_process(COMMAND "${HYBRIDIZER_SANITIZING_CXX}" -fopenmp -shared probe.cpp -o probe.so
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE probe_status OUTPUT_QUIET ERROR_QUIET)
if(NOT probe_status EQUAL 0)
  set(HYBRIDIZER_QUICK_CXX "${HYBRIDIZER_CXX}")
  set(HYBRIDIZER_SANITIZING_CXX "${HYBRIDIZER_CXX}")
endif()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/CMakeLists.txt")
if(WIN32)
  list(FILTER suites INCLUDE REGEX "^(runtime|windows)/")
  set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_CURRENT_SOURCE_DIR}/windows/support/wine.sh" "${PROJECT_BINARY_DIR}")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH suite)
  # Keeps test programs out of bin/, which is part of the package.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${suite}/bin")
  add_subdirectory(${suite})
endforeach()
