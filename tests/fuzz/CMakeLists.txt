# Our parsers against .NET's, and under libFuzzer. The tests are short runs; the target `fuzz` gives each 15 minutes.
set(source_root "${PROJECT_SOURCE_DIR}/src")
set(environment
    "TEST_TRANSCODER=$<TARGET_FILE:hybridizer>" "TEST_LIBRARIES=${HYBRIDIZER_LIB_DIRECTORY}" "DOTNET_ROOT=${main_ROOT}"
    "TEST_COMPILER=${main_COMPILER}" "TEST_REFERENCES=${main_PACK}" "TEST_WORK=${CMAKE_CURRENT_BINARY_DIR}/work"
    "TEST_FRAMEWORK=${main_FRAMEWORK}")

add_executable(describe_files describe_files.c describe.c)
target_link_libraries(describe_files PRIVATE hybridizer_transcoder)
add_test(NAME fuzz/agreement COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/agreement.sh" $<TARGET_FILE:describe_files>
                                     "${main_FRAMEWORK}" ${second_FRAMEWORK} "${HYBRIDIZER_LIB_DIRECTORY}")
set_tests_properties(fuzz/agreement PROPERTIES LABELS fuzz ENVIRONMENT "${environment}")

# For the project's compiler and linter to see.
add_library(fuzz_transcoder_targets OBJECT fuzz_readers.c fuzz_transcoder.c)
target_link_libraries(fuzz_transcoder_targets PRIVATE hybridizer_transcoder)
add_library(fuzz_hyb_target OBJECT fuzz_hyb.c)
target_link_libraries(fuzz_hyb_target PRIVATE hybridizer_hyb)

find_program(HYBRIDIZER_CLANG clang DOC "A clang with libFuzzer, for the tests")
# The end of an empty list is a null pointer plus 0, which only the check of pointer overflow minds.
set(clang "${HYBRIDIZER_CLANG}" -std=c17 -gline-tables-only -fsanitize=fuzzer,address,undefined
          -fno-sanitize=pointer-overflow -fno-sanitize-recover=all)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/probe.c" "int LLVMFuzzerTestOneInput(void) { return 0; }\n")
execute_process(COMMAND ${clang} probe.c -o probe WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                RESULT_VARIABLE probe_status OUTPUT_QUIET ERROR_QUIET)
if(NOT probe_status EQUAL 0)
  add_skipped_test(fuzz/fuzzers "needs clang with libFuzzer")
  return()
endif()

# Appends to the list OBJECTS. The project's own compiler may be another, so these are not CMake's targets.
function(instrument objects)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER "${objects}/${name}" name)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
                       COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${clang} "-I${source_root}" "-I${source_root}/device"
                               ${arg_OPTIONS} -MD -MF "${object}.d" -c "${source}" -o "${object}")
    list(APPEND ${objects} "${object}")
  endforeach()
  set(${objects} "${${objects}}" PARENT_SCOPE)
endfunction()

# The code that parses is instrumented. The rest comes from the product's own libraries.
find_package(EXPAT REQUIRED)
set(libraries $<TARGET_FILE:hybridizer_hyb> $<TARGET_FILE:hybridizer_transcoder> $<TARGET_FILE:hybridizer_support>
              ${EXPAT_LIBRARIES} "${HYBRIDIZER_PCRE2_LIBRARY}" -lm -ldl)
set(commands "")
set(fuzzers "")
macro(add_fuzzer name runs)
  set(fuzzer "${CMAKE_CURRENT_BINARY_DIR}/fuzz_${name}")
  add_custom_command(OUTPUT "${fuzzer}" COMMAND ${clang} ${ARGN} ${libraries} -o "${fuzzer}"
                     DEPENDS ${ARGN} hybridizer_hyb hybridizer_transcoder hybridizer_support VERBATIM)
  add_test(NAME fuzz/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh" "${fuzzer}" -runs=${runs})
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz ENVIRONMENT "${environment}")
  list(APPEND fuzzers "${fuzzer}")
  list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh"
       "${fuzzer}" -max_total_time=900 -seed=0)
endmacro()

set(options "-I${source_root}/transcoder" -D_XOPEN_SOURCE=700)
file(GLOB sources CONFIGURE_DEPENDS "${source_root}/transcoder/metadata/*.c" "${source_root}/transcoder/types/*.c"
     "${source_root}/transcoder/import/*.c")
instrument(parsers SOURCES ${sources} OPTIONS ${options})
instrument(readers SOURCES fuzz_readers.c describe.c OPTIONS ${options})
instrument(transcoder SOURCES fuzz_transcoder.c OPTIONS ${options})
add_fuzzer(readers 3000 ${readers} ${parsers})
add_fuzzer(transcoder 100 ${transcoder} ${parsers})

set(sources steps/depfile.c steps/plan.c commands/trace_diff.c commands/trace_file.c)
list(TRANSFORM sources PREPEND "${source_root}/hyb/")
instrument(hyb SOURCES ${sources} fuzz_hyb.c
           OPTIONS "-I${source_root}/hyb" "-I${HYBRIDIZER_PCRE2_HEADERS}" -D_GNU_SOURCE)
add_fuzzer(hyb 1000 ${hyb})

add_custom_target(fuzzers ALL DEPENDS ${fuzzers})
add_custom_target(fuzz ${commands} USES_TERMINAL VERBATIM)
add_dependencies(fuzz fuzzers hybridizer hybridizer_assemblies)
