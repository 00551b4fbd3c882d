# The Windows build under Wine: `./build.sh test --windows`. That build has only this suite and ../runtime.
if(NOT WIN32)
  add_skipped_test(windows "left to ./build.sh test --windows")
  return()
endif()

add_executable(forward_compiler support/forward_compiler.c)
target_link_libraries(forward_compiler PRIVATE hybridizer_system)
target_compile_definitions(forward_compiler PRIVATE
                           "CROSS_COMPILE=\"${CMAKE_CURRENT_SOURCE_DIR}/support/cross-compile.sh\"")
foreach(name g++ clang++ clang-cl as-msvc)
  add_custom_command(TARGET forward_compiler POST_BUILD
                     COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:forward_compiler> compilers/${name}.exe)
endforeach()

# Further arguments go to the script.
function(add_wine_test name script cost is_quick)
  add_test(NAME windows/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${PROJECT_BINARY_DIR}" ${ARGN})
  string(REPLACE / - folder ${name})
  set(environment TEST_NAME=${folder})
  if(is_quick)
    list(APPEND environment QUICK_CXX=1)
  endif()
  set_tests_properties(windows/${name} PROPERTIES ENVIRONMENT "${environment}" COST ${cost} SKIP_RETURN_CODE 77
                                                  TIMEOUT 600)
endfunction()

set(conformance "${PROJECT_SOURCE_DIR}/tests/conformance")

# In these cases it is .NET itself that goes wrong under Wine 8.
macro(skip_case case reason)
  list(APPEND skipped_cases ${case}.cs)
  add_skipped_test(windows/conformance/${case} "under Wine, ${reason}")
endmacro()
skip_case(libraries/Catches ".NET takes int.MinValue / -1 for a division by zero")
skip_case(libraries/UnusedHostState ".NET crashes after a static constructor has thrown")
skip_case(runtime/LazyStaticConstructors ".NET crashes after a static constructor has thrown")

# The arguments are patterns for the cases' files.
function(add_conformance_test name compiler flavors is_quick)
  list(TRANSFORM ARGN PREPEND "${conformance}/")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${conformance}" ${ARGN})
  list(REMOVE_ITEM sources ${skipped_cases})
  add_wine_test(conformance/${name} conformance 20 ${is_quick} ${compiler} ${flavors} ${sources})
endfunction()

# Compiling is what takes the time. So the cases run on OMP without optimisation, and the folders in which the
# processor's ABI matters most also run on the SIMD flavors, optimised, and by the other compilers.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${conformance}" "${conformance}/*/*.cs")
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_conformance_test(${folder} g++ OMP ON ${folder}/*.cs)
endforeach()
add_conformance_test(blocks-optimised g++ OMP,AVX2 OFF blocks/*.cs)
add_conformance_test(simd-optimised g++ AVX512 OFF simd/*.cs)
add_conformance_test(applications-AVX g++ AVX ON applications/*.cs)
add_conformance_test(clang clang-cl OMP,AVX2 ON blocks/*.cs loops/*.cs)
add_conformance_test(as-msvc as-msvc OMP ON blocks/*.cs pitfalls/*.cs)
add_skipped_test(windows/conformance/other-folders-optimised-or-SIMD "left to the tests on Linux, to save time")
add_skipped_test(windows/MSVC "neither MSVC nor its headers can be had for Wine")
add_skipped_test(windows/CMake-package "CMake for Windows cannot be had for Wine; windows/programs runs its plans")

add_wine_test(programs programs 20 ON)
add_wine_test(plug-ins plug-ins 20 ON)
add_wine_test(msbuild msbuild 60 ON)
