# Our parsers against .NET's, and under libFuzzer. The target `fuzz` builds the product with libFuzzer's
# instrumentation and the sanitizers, and gives each fuzzer 15 minutes. The tests are short runs on the product's own
# libraries, which show signals and hangs.
set(source_root "${PROJECT_SOURCE_DIR}/src")
describe_transcoder(environment "TEST_FRAMEWORK=${main_FRAMEWORK}")

add_executable(describe_files describe_files.c describe.c)
target_link_libraries(describe_files PRIVATE hybridizer_transcoder)
add_test(NAME fuzz/agreement COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/agreement.sh" $<TARGET_FILE:describe_files>
                                     "${main_FRAMEWORK}" ${second_FRAMEWORK} "${HYBRIDIZER_LIB_DIRECTORY}")
set_tests_properties(fuzz/agreement PROPERTIES LABELS fuzz ENVIRONMENT "${environment}")
add_test(NAME fuzz/damaged COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/damaged.sh")
set_tests_properties(fuzz/damaged PROPERTIES LABELS fuzz ENVIRONMENT "${environment}" TIMEOUT 120)

# For the project's compiler and linter to see.
add_library(fuzz_transcoder_targets OBJECT fuzz_readers.c fuzz_transcoder.c target.c)
target_link_libraries(fuzz_transcoder_targets PRIVATE hybridizer_transcoder)
add_library(fuzz_hyb_target OBJECT fuzz_hyb.c fuzz_manifest.c)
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

find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
set(stand_ins arena_allocate arena_grow system_call_with_stack system_capture)
list(TRANSFORM stand_ins PREPEND "-Wl,--wrap=")
set(product hybridizer_hyb hybridizer_transcoder hybridizer_manifest hybridizer_support hybridizer_system)
list(TRANSFORM product REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE libraries)
list(APPEND libraries ${EXPAT_LIBRARIES} ${ZLIB_LIBRARIES} "${HYBRIDIZER_PCRE2_LIBRARY}" -lm -ldl)

# Sets OBJECTS. The project's own compiler may be another, so these are not CMake's targets.
function(instrument objects)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_SOURCES})
  set(${objects} "")
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER "${objects}/${name}" name)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
                       COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${clang} "-I${source_root}" "-I${source_root}/device"
                               ${arg_OPTIONS} -MD -MF "${object}.d" -c "${source}" -o "${object}")
    list(APPEND ${objects} "${object}")
  endforeach()
  return(PROPAGATE ${objects})
endfunction()

function(link_fuzzer path)
  add_custom_command(OUTPUT "${path}" COMMAND ${clang} ${stand_ins} ${ARGN} ${libraries} -o "${path}"
                     DEPENDS ${ARGN} ${product} VERBATIM)
endfunction()

set(commands "")
set(brief_fuzzers "")
set(full_fuzzers "")
# The rest of the arguments are the product's instrumented objects.
macro(add_fuzzer name runs)
  set(brief "${CMAKE_CURRENT_BINARY_DIR}/brief_${name}")
  set(full "${CMAKE_CURRENT_BINARY_DIR}/full_${name}")
  link_fuzzer("${brief}" ${${name}_target} ${common})
  link_fuzzer("${full}" ${${name}_target} ${common} ${support} ${ARGN})
  add_test(NAME fuzz/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh" "${brief}" -runs=${runs})
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz ENVIRONMENT "${environment}")
  list(APPEND brief_fuzzers "${brief}")
  list(APPEND full_fuzzers "${full}")
  list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E env ${environment} FUZZ_ALL_SEEDS=1
       "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh" "${full}" -max_total_time=900 -seed=0 -mutate_depth=2
       -entropic_scale_per_exec_time=1)
endmacro()

set(for_transcoder "-I${source_root}/transcoder")
set(for_hyb "-I${source_root}/hyb" "-I${source_root}/transcoder" "-I${HYBRIDIZER_PCRE2_HEADERS}")
instrument(common SOURCES target.c)
instrument(readers_target SOURCES fuzz_readers.c describe.c OPTIONS ${for_transcoder})
instrument(transcoder_target SOURCES fuzz_transcoder.c OPTIONS ${for_transcoder})
instrument(hyb_target SOURCES fuzz_hyb.c OPTIONS ${for_hyb})
instrument(manifest_target SOURCES fuzz_manifest.c)

instrument(support SOURCES "${source_root}/support/*.c" OPTIONS ${for_transcoder} -O1 -fno-sanitize=fuzzer)
instrument(readers SOURCES "${source_root}/transcoder/metadata/*.c" OPTIONS ${for_transcoder} -O1)
instrument(hyb SOURCES "${source_root}/hyb/*.c" OPTIONS ${for_hyb} -O1)
instrument(manifest SOURCES "${source_root}/manifest/*.c" OPTIONS -O1)
# Tracing its comparisons would take a third of its time.
instrument(transcoder SOURCES "${source_root}/transcoder/*.c"
           OPTIONS ${for_transcoder} -O1 -fno-sanitize-coverage=trace-cmp)
add_fuzzer(readers 3000 ${readers})
add_fuzzer(transcoder 200 ${transcoder})
add_fuzzer(hyb 300 ${hyb})
add_fuzzer(manifest 20000 ${manifest})

add_custom_target(fuzzers ALL DEPENDS ${brief_fuzzers})
add_custom_target(fuzz ${commands} DEPENDS ${full_fuzzers} USES_TERMINAL VERBATIM)
add_dependencies(fuzz fuzzers hybridizer hybridizer_assemblies)
