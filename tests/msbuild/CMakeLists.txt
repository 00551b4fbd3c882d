# Each script here builds .NET projects from the installed feed, with no other package source.
# They use the scenarios' vocabulary, on an installation of their own.
set(nvcc OFF)
if(HYBRIDIZER_NVCC)
  set(nvcc "${HYBRIDIZER_NVCC}")
endif()
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
set(environment
    "SCENARIO_ROOT=${CMAKE_CURRENT_BINARY_DIR}/with space"
    "SCENARIO_BUILD=${PROJECT_BINARY_DIR}"
    "SCENARIO_CONFIG=$<CONFIG>"
    "SCENARIO_DOTNET=${main_ROOT}"
    "SCENARIO_SECOND_DOTNET=${second_ROOT}"
    "SCENARIO_SECOND_DOTNET_VERSION=${second_MAJOR}"
    "SCENARIO_NVCC=${nvcc}"
    "SCENARIO_CUDA_ARCHITECTURES=$<JOIN:${HYBRIDIZER_TEST_ARCHITECTURES},$<COMMA>>"
    "SCENARIO_CMAKE_FOLDER=${cmake_folder}")

add_test(NAME msbuild/install COMMAND bash "${PROJECT_SOURCE_DIR}/tests/scenarios/support/install.sh")
set_tests_properties(msbuild/install PROPERTIES FIXTURES_SETUP feed ENVIRONMENT "${environment}" LABELS msbuild)

file(GLOB scripts CONFIGURE_DEPENDS "*.sh")
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME msbuild/${name} COMMAND bash "${script}")
  set_tests_properties(msbuild/${name} PROPERTIES FIXTURES_REQUIRED feed ENVIRONMENT "${environment}"
                       SKIP_RETURN_CODE 77 LABELS msbuild COST 20)
endforeach()
