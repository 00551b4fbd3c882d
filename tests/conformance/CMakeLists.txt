# Each folder is one program per SDK and kind of IL, and each .cs file in it holds a case of the same name, or
# an abstract base for cases.
# Tests are called conformance/FOLDER/FLAVOR/VARIANT; the target conformance_programs builds them all into bin/.
option(HYBRIDIZER_TEST_SANITIZERS "Run every variant under ASan and UBSan, and CUDA under compute-sanitizer" OFF)

add_custom_target(conformance_programs)

file(STRINGS /proc/cpuinfo features REGEX "^flags" LIMIT_COUNT 1)
set(runnable "")
set(simd_flavors AVX AVX2 AVX512)
set(simd_features avx avx2 avx512vl)
foreach(flavor feature IN ZIP_LISTS simd_flavors simd_features)
  if(features MATCHES " ${feature}( |$)")
    list(APPEND runnable ${flavor})
  endif()
endforeach()
set(HYBRIDIZER_TEST_SIMD_FLAVORS "${runnable}" CACHE STRING "The SIMD flavors to test; by default, this processor's")
foreach(flavor IN LISTS simd_flavors)
  if(NOT flavor IN_LIST HYBRIDIZER_TEST_SIMD_FLAVORS)
    add_skipped_test(conformance/${flavor} "this processor lacks it, or HYBRIDIZER_TEST_SIMD_FLAVORS does")
  endif()
endforeach()

# These hold whole programs, which bring much of .NET along. On the CPU they get two of the four variants. On CUDA,
# where one satellite for a folder would take nvcc many minutes, each case is a program, built only for the full matrix.
set(large_folders fields programs)

# The main variant is compiled as users' kernels are. Debug IL gets the sanitizers, and the rest is compiled quickly.
# A short run optimises no large folder, and gives each case to the sanitizers once.
function(choose_compiler folder sdk il)
  set(for_release "${HYBRIDIZER_CXX}")
  set(for_debug "${HYBRIDIZER_SANITIZING_CXX}")
  if(HYBRIDIZER_TEST_SANITIZERS)
    set(for_release "${HYBRIDIZER_SANITIZING_CXX}")
  elseif(HYBRIDIZER_TEST_SHORT AND folder IN_LIST large_folders)
    set(for_release "${HYBRIDIZER_QUICK_CXX}")
  elseif(NOT sdk STREQUAL main)
    set(for_release "${HYBRIDIZER_QUICK_CXX}")
    if(HYBRIDIZER_TEST_SHORT)
      set(for_debug "${HYBRIDIZER_QUICK_CXX}")
    endif()
  endif()
  set(HYBRIDIZER_CXX "${for_${il}}" PARENT_SCOPE)
endfunction()

if(HYBRIDIZER_TEST_SHORT)
  add_test_left_out(conformance/large-folders-optimised)
  add_test_left_out(conformance/AVX-sanitized)
  if(HYBRIDIZER_NVCC AND NOT HYBRIDIZER_FOR_GPU)
    # PTX shows that the code compiles, in less than half of nvcc's time.
    list(TRANSFORM CMAKE_CUDA_ARCHITECTURES APPEND -virtual)
    add_test_left_out(conformance/CUDA-machine-code)
  endif()
endif()

function(list_cases result)
  set(${result} "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM case)
    file(STRINGS ${source} is_base REGEX "^public abstract class ${case} ")
    if(NOT is_base)
      list(APPEND ${result} ${case})
    endif()
  endforeach()
  return(PROPAGATE ${result})
endfunction()

function(add_conformance_program name sources flavors sdk il)
  set(variant ${il}-net${${sdk}_MAJOR})
  set(program conformance-${name}-${variant})
  use_variant(${sdk} ${il})
  choose_compiler(${name} ${sdk} ${il})
  hybridizer_add_kernels(${program} EXECUTABLE SOURCES Harness.cs ${sources} FLAVORS ${flavors})
  add_dependencies(conformance_programs ${program})

  list_cases(cases ${sources})
  set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
  foreach(flavor IN LISTS flavors)
    set(test conformance/${name}/${flavor}/${variant})
    add_test(NAME ${test} COMMAND ${prefix_${flavor}} "${CMAKE_CURRENT_SOURCE_DIR}/run-cases.sh" ${flavor}
                                  $<TARGET_FILE:${program}> ${cases})
    # Idle OpenMP threads must not spin while other tests want the processors.
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 COST 3 LABELS "conformance;${flavor}"
                         ENVIRONMENT "OMP_WAIT_POLICY=passive;DOTNET_ROOT=${${sdk}_ROOT}")
  endforeach()
endfunction()

# Compiling is what takes the time, so each SIMD flavor gets one variant, and in the last AVX replaces OMP.
function(choose_cpu_flavors result sdk il)
  set(simd ${HYBRIDIZER_TEST_SIMD_FLAVORS})
  set(${result} OMP)
  if(sdk STREQUAL main AND il STREQUAL release)
    list(REMOVE_ITEM simd AVX)
    list(APPEND ${result} ${simd})
  elseif(sdk STREQUAL last_sdk AND il STREQUAL debug AND AVX IN_LIST simd)
    set(${result} AVX)
  endif()
  return(PROPAGATE ${result})
endfunction()

function(add_large_folder folder cases)
  choose_cpu_flavors(flavors main release)
  add_conformance_program(${folder} "${cases}" "${flavors}" main release)
  choose_cpu_flavors(flavors ${last_sdk} debug)
  add_conformance_program(${folder} "${cases}" "${flavors}" ${last_sdk} debug)
  if(NOT HYBRIDIZER_NVCC OR NOT HYBRIDIZER_TEST_CUDA_MATRIX)
    add_skipped_test(conformance/${folder}/CUDA "needs nvcc and HYBRIDIZER_TEST_CUDA_MATRIX")
    return()
  endif()
  foreach(source IN LISTS cases)
    cmake_path(GET source STEM case)
    add_conformance_program(${folder}-${case} ${source} CUDA main release)
  endforeach()
endfunction()

set(sdks main)
if(second_ROOT)
  list(APPEND sdks second)
else()
  add_skipped_test(conformance/second-sdk "HYBRIDIZER_SECOND_DOTNET is not set")
endif()
list(GET sdks -1 last_sdk)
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
      choose_cpu_flavors(flavors ${sdk} ${il})
      if(HYBRIDIZER_NVCC AND (HYBRIDIZER_TEST_CUDA_MATRIX OR (sdk STREQUAL main AND il STREQUAL release)))
        list(APPEND flavors CUDA)
      endif()
      add_conformance_program(${folder} "${cases}" "${flavors}" ${sdk} ${il})
    endforeach()
  endforeach()
endforeach()

list(TRANSFORM folders REPLACE ".+" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/conformance-\\0-release-net${main_MAJOR}.dll"
     OUTPUT_VARIABLE programs)
add_test(NAME conformance/vectorised-share
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/vectorised-share.sh" $<TARGET_FILE:hybridizer> "${main_FRAMEWORK}"
                 "${CMAKE_CURRENT_BINARY_DIR}/vectorised-share" ${programs})
set_tests_properties(conformance/vectorised-share PROPERTIES TIMEOUT 300 COST 6 LABELS conformance)

foreach(script IN ITEMS run-all.sh "${HYBRIDIZER_WITH_SANITIZERS}")
  cmake_path(GET script FILENAME name)
  configure_file("${script}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}" COPYONLY)
endforeach()

cmake_path(GET HYBRIDIZER_NVCC PARENT_PATH toolkit)
find_program(HYBRIDIZER_COMPUTE_SANITIZER compute-sanitizer HINTS "${toolkit}")
if(HYBRIDIZER_TEST_SANITIZERS AND HYBRIDIZER_NVCC AND HYBRIDIZER_COMPUTE_SANITIZER)
  # Some cases check the error that a call of the cuda class returns.
  add_test(NAME conformance/compute-sanitizer
           COMMAND "${HYBRIDIZER_WITH_GPU}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-all.sh" CUDA
                   "${HYBRIDIZER_COMPUTE_SANITIZER}" --error-exitcode 1 --report-api-errors no)
  set_tests_properties(conformance/compute-sanitizer PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600
                       LABELS "conformance;CUDA" ENVIRONMENT "DOTNET_ROOT=${main_ROOT}")
else()
  add_skipped_test(conformance/compute-sanitizer "needs compute-sanitizer and HYBRIDIZER_TEST_SANITIZERS")
endif()
