# Each folder is one program per SDK and kind of IL, and each .cs file in it holds a case of the same name.
# Tests are called conformance/FOLDER/CASE/FLAVOR/VARIANT; the target conformance_programs builds them all into bin/.
option(HYBRIDIZER_TEST_CUDA_MATRIX "Build CUDA satellites for every SDK and kind of IL, not only the main one" OFF)

add_custom_target(conformance_programs)

# These hold whole programs, which bring much of .NET along. On OMP they get two of the four variants. On CUDA, where one
# satellite for a folder would take nvcc many minutes, each case is a program, built only for the whole matrix.
set(large_folders fields programs)

function(add_conformance_program name folder cases flavors sdk il)
  set(variant ${il}-net${${sdk}_MAJOR})
  set(program conformance-${name}-${variant})

  set(HYBRIDIZER_DOTNET "${${sdk}_ROOT}/dotnet")
  set(HYBRIDIZER_DOTNET_VERSION ${${sdk}_MAJOR})
  string(COMPARE EQUAL ${il} debug _HYBRIDIZER_DEBUG_IL)
  hybridizer_add_kernels(${program} EXECUTABLE SOURCES Harness.cs ${cases} FLAVORS ${flavors})
  add_dependencies(conformance_programs ${program})

  set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
  foreach(source IN LISTS cases)
    cmake_path(GET source STEM case)
    foreach(flavor IN LISTS flavors)
      set(test conformance/${folder}/${case}/${flavor}/${variant})
      add_test(NAME ${test} COMMAND ${prefix_${flavor}} $<TARGET_FILE:${program}> ${flavor} ${case})
      # Idle OpenMP threads must not spin while other tests want the processors.
      set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120 LABELS "conformance;${flavor}"
                           ENVIRONMENT "HYBRIDIZER_FLAVOR=${flavor};OMP_WAIT_POLICY=passive;DOTNET_ROOT=${${sdk}_ROOT}")
    endforeach()
  endforeach()
endfunction()

function(add_large_folder folder cases)
  list(GET sdks -1 last_sdk)
  add_conformance_program(${folder} ${folder} "${cases}" OMP main release)
  add_conformance_program(${folder} ${folder} "${cases}" OMP ${last_sdk} debug)
  if(NOT HYBRIDIZER_NVCC OR NOT HYBRIDIZER_TEST_CUDA_MATRIX)
    add_skipped_test(conformance/${folder}/CUDA "needs nvcc and HYBRIDIZER_TEST_CUDA_MATRIX")
    return()
  endif()
  foreach(source IN LISTS cases)
    cmake_path(GET source STEM case)
    add_conformance_program(${folder}-${case} ${folder} ${source} CUDA main release)
  endforeach()
endfunction()

set(sdks main)
if(second_ROOT)
  list(APPEND sdks second)
else()
  add_skipped_test(conformance/second-sdk "HYBRIDIZER_SECOND_DOTNET is not set")
endif()
if(NOT HYBRIDIZER_NVCC)
  add_skipped_test(conformance/CUDA "no nvcc")
endif()

file(GLOB all_cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*.cs")
list(TRANSFORM all_cases REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  set(cases ${all_cases})
  list(FILTER cases INCLUDE REGEX "^${folder}/")
  if(folder IN_LIST large_folders)
    add_large_folder(${folder} "${cases}")
    continue()
  endif()
  foreach(sdk IN LISTS sdks)
    foreach(il release debug)
      set(flavors OMP)
      if(HYBRIDIZER_NVCC AND (HYBRIDIZER_TEST_CUDA_MATRIX OR (sdk STREQUAL main AND il STREQUAL release)))
        list(APPEND flavors CUDA)
      endif()
      add_conformance_program(${folder} ${folder} "${cases}" "${flavors}" ${sdk} ${il})
    endforeach()
  endforeach()
endforeach()

file(COPY run-all.sh DESTINATION "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
