cmake_minimum_required(VERSION 3.25)
project(Hybridizer VERSION 4.1.0 DESCRIPTION "C# on the GPU" LANGUAGES C CXX)

option(HYBRIDIZER_BUILD_TESTS "Build Hybridizer's tests" OFF)
option(HYBRIDIZER_WARNINGS_AS_ERRORS "Fail on a warning in Hybridizer's own code" OFF)
option(HYBRIDIZER_INSTALL "Give Hybridizer install rules" ${PROJECT_IS_TOP_LEVEL})
set(HYBRIDIZER_SECOND_DOTNET "" CACHE FILEPATH
    "The dotnet of another SDK. The libraries are built for the older of the two, and the tests use both")

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The configuration to build" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${HYBRIDIZER_WARNINGS_AS_ERRORS})
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wstrict-prototypes>")
if(WIN32)
  if(NOT MINGW)
    message(FATAL_ERROR "On Windows, Hybridizer itself is built with MinGW-w64: see docs/windows.md.")
  endif()
  # GCC knows only the formats of msvcrt there, and the UCRT has those of C17.
  add_compile_options(-Wno-format)
endif()

# Stands in for MinGW's libmsvcrt.a, in our programs and in satellites. Its thread library knows setjmp by the old name.
set(HYBRIDIZER_UCRT_SCRIPT "INPUT(-lucrt) EXTERN(__intrinsic_setjmp) PROVIDE(_setjmp = __intrinsic_setjmp)")

# The build tree has the layout of an installation, so either one serves as the package.
# The commands find their files by these relative paths.
set(HYBRIDIZER_BIN_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(HYBRIDIZER_LIB_DIRECTORY "${PROJECT_BINARY_DIR}/lib/hybridizer")
file(MAKE_DIRECTORY "${HYBRIDIZER_LIB_DIRECTORY}" "${PROJECT_BINARY_DIR}/share/hybridizer")
function(mirror_folder source destination)
  if(NOT WIN32)
    file(CREATE_LINK "${source}" "${destination}" SYMBOLIC)
    return()
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/*")
  foreach(file IN LISTS files)
    configure_file("${source}/${file}" "${destination}/${file}" COPYONLY)
  endforeach()
endfunction()
mirror_folder("${PROJECT_SOURCE_DIR}/src/device" "${PROJECT_BINARY_DIR}/include")
mirror_folder("${PROJECT_SOURCE_DIR}/templates" "${PROJECT_BINARY_DIR}/share/hybridizer/templates")

include(cmake-modules/HybridizerTools.cmake)
_hybridizer_find_tools("")

add_subdirectory(src)
add_subdirectory(tool)
add_subdirectory(cmake-modules)

# A generator expression keeps multi-config generators from adding a folder per configuration.
set_target_properties(hyb hybridizer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${HYBRIDIZER_BIN_DIRECTORY}>")
set_target_properties(hybridizer_runtime hybridizer_launcher hybridizer_host PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${HYBRIDIZER_LIB_DIRECTORY}>"
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${HYBRIDIZER_LIB_DIRECTORY}>"
                      ARCHIVE_OUTPUT_DIRECTORY "$<1:${HYBRIDIZER_LIB_DIRECTORY}>"
                      DEBUG_POSTFIX "")

add_custom_target(hybridizer_package ALL)
add_dependencies(hybridizer_package hyb hybridizer hybridizer_runtime hybridizer_launcher hybridizer_host hybridizer_assemblies)

if(WIN32)
  include(tool/windows-libraries.cmake)
endif()
add_subdirectory(src/msbuild)

# From here on hybridizer_add_kernels works, in the tests and in a project that adds this one as a subdirectory.
include("${PROJECT_BINARY_DIR}/lib/cmake/Hybridizer/HybridizerConfig.cmake")

if(HYBRIDIZER_INSTALL)
  install(TARGETS hyb hybridizer DESTINATION bin)
  install(TARGETS hybridizer_runtime hybridizer_launcher hybridizer_host DESTINATION lib/hybridizer)
  install(DIRECTORY src/device/ DESTINATION include FILES_MATCHING PATTERN "*.h")
  install(DIRECTORY templates DESTINATION share/hybridizer)
  install(DIRECTORY docs/ DESTINATION share/doc/hybridizer)
  install(FILES LICENSE DESTINATION share/doc/hybridizer)
endif()

if(HYBRIDIZER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
