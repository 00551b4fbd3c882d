# Each script here is a test that uses the installed package as a user would; support/scenario.sh has its vocabulary.
# They share one installation, which was moved after it was made. Every path has a space in it.
set(scenario_root "${CMAKE_CURRENT_BINARY_DIR}/with space")
set(nvcc OFF)
if(HYBRIDIZER_NVCC)
  set(nvcc "${HYBRIDIZER_NVCC}")
endif()
set(HYBRIDIZER_SECOND_CMAKE "" CACHE FILEPATH "Another release of cmake for the scenarios to try")
set(HYBRIDIZER_SECOND_NVCC "" CACHE FILEPATH "The nvcc of another CUDA Toolkit for the scenarios to try")
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
set(environment
    "SCENARIO_ROOT=${scenario_root}"
    "SCENARIO_BUILD=${PROJECT_BINARY_DIR}"
    "SCENARIO_CONFIG=$<CONFIG>"
    "SCENARIO_DOTNET=${main_ROOT}"
    "SCENARIO_SECOND_DOTNET=${second_ROOT}"
    "SCENARIO_SECOND_DOTNET_VERSION=${second_MAJOR}"
    "SCENARIO_NVCC=${nvcc}"
    "SCENARIO_SECOND_NVCC=${HYBRIDIZER_SECOND_NVCC}"
    "SCENARIO_SECOND_CMAKE=${HYBRIDIZER_SECOND_CMAKE}"
    "SCENARIO_DRIVER_DOUBLE=$<TARGET_FILE_DIR:cuda_double>"
    "SCENARIO_CMAKE_FOLDER=${cmake_folder}")

add_test(NAME scenarios/install COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/support/install.sh")
set_tests_properties(scenarios/install PROPERTIES FIXTURES_SETUP installation ENVIRONMENT "${environment}"
                     LABELS scenarios)

file(GLOB scripts CONFIGURE_DEPENDS "*.sh")
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME scenarios/${name} COMMAND bash "${script}")
  set_tests_properties(scenarios/${name} PROPERTIES FIXTURES_REQUIRED installation ENVIRONMENT "${environment}"
                       SKIP_RETURN_CODE 77 LABELS scenarios COST 20)
endforeach()
