# Finding bugs in kernels. bugs/ is a project with a planted bug in each file, and beside each a transcript that is one
# test (see replay.sh). checker/ tries the checking mode, and same-bits/ compares Debug with Release.
set(flavors OMP)
if(HYBRIDIZER_NVCC AND HYBRIDIZER_TEST_SHORT AND NOT HYBRIDIZER_FOR_GPU)
  add_skipped_test(gallery/same-bits/CUDA "no GPU")
elseif(HYBRIDIZER_NVCC)
  list(APPEND flavors CUDA)
else()
  add_skipped_test(gallery/same-bits/CUDA "no nvcc")
endif()
set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
set(environment "GALLERY_WORK=${CMAKE_CURRENT_BINARY_DIR}/work" "DOTNET_ROOT=${main_ROOT}" OMP_WAIT_POLICY=passive)

function(add_gallery_test name)
  add_test(NAME gallery/${name} COMMAND ${ARGN})
  set_tests_properties(gallery/${name} PROPERTIES ENVIRONMENT "${environment}" LABELS gallery SKIP_RETURN_CODE 77
                       TIMEOUT 300)
endfunction()

add_gallery_test(build "${CMAKE_CURRENT_SOURCE_DIR}/build.sh" "${cmake_folder}" "${PROJECT_BINARY_DIR}" "$<CONFIG>"
                 "${HYBRIDIZER_NVCC}")
set_tests_properties(gallery/build PROPERTIES FIXTURES_SETUP gallery)
file(GLOB transcripts CONFIGURE_DEPENDS bugs/*.txt)
list(FILTER transcripts EXCLUDE REGEX /CMakeLists.txt$)
foreach(transcript IN LISTS transcripts)
  cmake_path(GET transcript STEM LAST_ONLY name)
  set(prefix "")
  if(name MATCHES "\\.gpu$")
    set(prefix ${prefix_CUDA})
  endif()
  add_gallery_test(${name} ${prefix} "${CMAKE_CURRENT_SOURCE_DIR}/replay.sh" "${transcript}")
  # They take turns, so their cost is that of all.
  set_tests_properties(gallery/${name} PROPERTIES FIXTURES_REQUIRED gallery RESOURCE_LOCK gallery COST 15)
endforeach()
add_gallery_test(page "${CMAKE_CURRENT_SOURCE_DIR}/page.sh" "${PROJECT_SOURCE_DIR}/docs/debugging.md")

# The conformance cases that use blocks are sound, so they must pass unchanged.
file(GLOB cases CONFIGURE_DEPENDS checker/*.cs ../conformance/blocks/*.cs ../conformance/primitives/GroupCollectives.cs)
hybridizer_add_kernels(gallery-checker EXECUTABLE SOURCES ../conformance/Harness.cs ${cases} FLAVORS OMP
                       CHECK_SHARED_MEMORY NO_WARN HYB0301 HYB0307)
add_gallery_test(checker "${CMAKE_COMMAND}" -E env HYBRIDIZER_FLAVOR=OMP $<TARGET_FILE:gallery-checker> OMP)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND flavors AVX)
endif()
foreach(configuration debug release)
  string(COMPARE EQUAL ${configuration} debug _HYBRIDIZER_DEBUG_IL)
  hybridizer_add_kernels(same-bits-${configuration} EXECUTABLE SOURCES same-bits/SameBits.cs FLAVORS ${flavors}
                         LINE_INFO)
endforeach()
foreach(flavor IN LISTS flavors)
  add_gallery_test(same-bits/${flavor} ${prefix_${flavor}} "${CMAKE_CURRENT_SOURCE_DIR}/same-bits/compare.sh" ${flavor}
                   $<TARGET_FILE:same-bits-debug> $<TARGET_FILE:same-bits-release>)
endforeach()
