set(HYBRIDIZER_SECOND_CMAKE "" CACHE FILEPATH "Another release of cmake for the scenarios to try")
set(HYBRIDIZER_SECOND_NVCC "" CACHE FILEPATH "The nvcc of another CUDA Toolkit for the scenarios to try")

# A script that leaves a part out on this machine still passes, so that part is reported on its own.
function(add_skipped_parts test script)
  file(READ "${script}" text)
  if(text MATCHES "has_nvcc" AND NOT HYBRIDIZER_NVCC)
    add_skipped_test(${test}/nvcc "no nvcc")
  endif()
  if(text MATCHES "has_gpu|run_workflow" AND NOT HYBRIDIZER_HAS_GPU)
    add_skipped_test(${test}/GPU "no GPU")
  endif()
endfunction()

# Makes a test of each script in the caller's folder.
# They share one installation, which was moved after it was made. Every path has a space in it.
function(add_script_suite suite)
  set(nvcc OFF)
  if(HYBRIDIZER_NVCC)
    set(nvcc "${HYBRIDIZER_NVCC}")
  endif()
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
  set(environment
      "SCENARIO_ROOT=${CMAKE_CURRENT_BINARY_DIR}/with space"
      "SCENARIO_BUILD=${PROJECT_BINARY_DIR}"
      "SCENARIO_CONFIG=$<CONFIG>"
      "SCENARIO_IS_SHORT=$<BOOL:${HYBRIDIZER_TEST_SHORT}>"
      "SCENARIO_DOTNET=${main_ROOT}"
      "SCENARIO_SECOND_DOTNET=${second_ROOT}"
      "SCENARIO_SECOND_DOTNET_VERSION=${second_MAJOR}"
      "SCENARIO_NVCC=${nvcc}"
      "SCENARIO_SECOND_NVCC=${HYBRIDIZER_SECOND_NVCC}"
      "SCENARIO_CUDA_ARCHITECTURES=$<JOIN:${HYBRIDIZER_TEST_ARCHITECTURES},$<COMMA>>"
      "SCENARIO_CMAKE_FOLDER=${cmake_folder}"
      "SCENARIO_SECOND_CMAKE=${HYBRIDIZER_SECOND_CMAKE}"
      "SCENARIO_DRIVER_DOUBLE=$<TARGET_FILE_DIR:cuda_double>")

  add_test(NAME ${suite}/install COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/install.sh")
  set_tests_properties(${suite}/install PROPERTIES FIXTURES_SETUP ${suite} ENVIRONMENT "${environment}" LABELS ${suite})

  file(GLOB scripts CONFIGURE_DEPENDS "*.sh")
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${suite}/${name} COMMAND bash "${script}")
    set_tests_properties(${suite}/${name} PROPERTIES FIXTURES_REQUIRED ${suite} ENVIRONMENT "${environment}"
                         SKIP_RETURN_CODE 77 LABELS ${suite} COST 10)
    add_skipped_parts(${suite}/${name} "${script}")
  endforeach()
endfunction()
