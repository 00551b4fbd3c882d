# hybridizer_add_kernels. CMake's part is to make an ordinary target and to write down what was asked for, as a plan.
# `hyb --build-plan` carries that out: it owns the compilers' flags and the files in the output folder, and its depfile
# tells the build tool when to call it again.

function(hybridizer_add_kernels name)
  set(single LINE_INFO FAST_MATH CHECKS REPORT_LOOPS HINTS CHECK_SHARED_MEMORY TRACE_LEVEL TRACE_MASK
             TRACE_BLOCK TRACE_IDS)
  set(several SOURCES REFERENCES DEFINES BUILTINS FLAVORS CUDA_ARCHITECTURES NVCC_FLAGS NO_WARN WARNINGS_AS_ERRORS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXECUTABLE" "${single}" "${several}")
  foreach(keyword IN LISTS single)
    if("${arg_${keyword}}" STREQUAL "")
      unset(arg_${keyword})
    endif()
  endforeach()
  if(ARGV MATCHES "\n")
    _hybridizer_refuse("an argument holds a line break.")
  endif()
  if(WIN32 AND NOT MINGW)
    _hybridizer_refuse("on Windows the project's C or C++ compiler must be MinGW-w64's. With MSVC, build the C# by "
                       "MSBuild instead.")
  endif()
  _hybridizer_check_call()
  _hybridizer_resolve_paths(SOURCES)
  _hybridizer_resolve_references()
  _hybridizer_resolve_paths(BUILTINS)
  _hybridizer_resolve_cuda_options()
  _hybridizer_cuda_compiler(cuda_compiler "${arg_NVCC_FLAGS}")
  _hybridizer_resolve_flavors()
  _hybridizer_resolve_switch(LINE_INFO "${HybridizerEmitLineInfo}")
  _hybridizer_resolve_switch(FAST_MATH OFF)
  _hybridizer_resolve_switch(CHECKS ON)
  _hybridizer_resolve_debugging_options()

  _hybridizer_describe_dotnet(sdk "${HYBRIDIZER_DOTNET}" "${HYBRIDIZER_DOTNET_VERSION}")
  get_property(oldest GLOBAL PROPERTY _HYBRIDIZER_OLDEST_DOTNET_VERSION)
  if(sdk_MAJOR LESS oldest)
    _hybridizer_refuse("this Hybridizer was built for .NET ${oldest} or later, but the project is for .NET "
                       "${sdk_MAJOR}, from '${sdk_ROOT}'. Choose a newer one with HYBRIDIZER_DOTNET or "
                       "HYBRIDIZER_DOTNET_VERSION, or build Hybridizer with SDK ${sdk_MAJOR}.")
  endif()

  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  set(generated "${CMAKE_BINARY_DIR}/hybridizer-generated")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(work "${generated}/${name}")
  if(multi_config)
    string(APPEND work "@$<CONFIG>")
  endif()

  # `builder` is the target that runs hyb.
  set(builder ${name}.hybridizer)
  if(arg_EXECUTABLE)
    set(kind program)
    set(builder ${name})
    _hybridizer_add_program()
  elseif(TARGET ${name})
    set(kind host)
    _hybridizer_add_c_interface()
  else()
    set(kind library)
    _hybridizer_add_library()
    _hybridizer_add_c_interface()
  endif()
  _hybridizer_write_plan()
  _hybridizer_add_command()

  get_property(targets GLOBAL PROPERTY _HYBRIDIZER_TARGETS)
  if(NOT targets)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hybridizer_add_install_rule)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hybridizer_add_watch)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hybridizer_leave_hook)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hybridizer_write_solution)
  endif()
  set_property(GLOBAL APPEND PROPERTY _HYBRIDIZER_TARGETS ${name})
endfunction()

function(_hybridizer_list_generated_inputs result)
  set(${result} "")
  foreach(input IN LISTS arg_SOURCES arg_REFERENCES arg_BUILTINS)
    get_source_file_property(is_generated "${input}" GENERATED)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${input}" is_in_build_tree)
    if(is_generated OR is_in_build_tree OR NOT EXISTS "${input}")
      list(APPEND ${result} "${input}")
    endif()
  endforeach()
  return(PROPAGATE ${result})
endfunction()

# The Makefile generators add each depfile to what they knew before, so a file that is gone for good would keep the
# target dirty for ever. Without their summary they read the depfile afresh.
function(_hybridizer_forget_dependencies command target)
  set(${command} "" PARENT_SCOPE)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(${command} COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal" PARENT_SCOPE)
  endif()
endfunction()

function(_hybridizer_write_plan)
  # A static library has no folder at run time, and a configuration with a postfix shares its folder with others.
  set(embed 0)
  if(NOT kind STREQUAL "program")
    set(postfix "$<TARGET_PROPERTY:${name},$<UPPER_CASE:$<CONFIG>>_POSTFIX>")
    set(embed "$<OR:$<STREQUAL:$<TARGET_PROPERTY:${name},TYPE>,STATIC_LIBRARY>,$<NOT:$<STREQUAL:${postfix},>>>")
  endif()
  list(TRANSFORM arg_LIBRARIES REPLACE "(.+)"
       "$<TARGET_FILE_DIR:\\1>/$<TARGET_PROPERTY:\\1,HYBRIDIZER_ASSEMBLY>.assemblies" OUTPUT_VARIABLE libraries)
  set(nvcc "")
  if("CUDA" IN_LIST arg_FLAVORS)
    set(nvcc "${cuda_compiler}")
  endif()
  # The conformance suite overrides this, to have both kinds of IL in one build tree.
  set(debug "$<CONFIG:Debug>")
  if(DEFINED _HYBRIDIZER_DEBUG_IL)
    set(debug "$<BOOL:${_HYBRIDIZER_DEBUG_IL}>")
  endif()
  file(GENERATE OUTPUT "${work}.plan" CONTENT "\
name=${name}
source-directory=${CMAKE_CURRENT_SOURCE_DIR}
output-directory=$<TARGET_FILE_DIR:${name}>
binary=$<TARGET_FILE_NAME:${name}>
kind=${kind}
embed=${embed}
libraries=${libraries}
sources=${arg_SOURCES}
references=${arg_REFERENCES}
defines=${arg_DEFINES}
builtins=${arg_BUILTINS}
flavors=${arg_FLAVORS}
source-flavors=${arg_SOURCE_FLAVORS}
cuda-architectures=${arg_CUDA_ARCHITECTURES}
nvcc-flags=${arg_NVCC_FLAGS}
debug=${debug}
line-info=${arg_LINE_INFO}
fast-math=${arg_FAST_MATH}
checks=${arg_CHECKS}
report-loops=${arg_REPORT_LOOPS}
hints=${arg_HINTS}
check-shared-memory=${arg_CHECK_SHARED_MEMORY}
no-warn=${arg_NO_WARN}
warnings-as-errors=${arg_WARNINGS_AS_ERRORS}
trace-level=${arg_TRACE_LEVEL}
trace-mask=${arg_TRACE_MASK}
trace-block=${arg_TRACE_BLOCK}
trace-ids=${arg_TRACE_IDS}
verbose=$<BOOL:${HYBRIDIZER_VERBOSE}>
dotnet=${sdk_ROOT}/dotnet
dotnet-version=${sdk_MAJOR}
csc=${sdk_COMPILER}
targeting-pack=${sdk_PACK}
framework-directory=${sdk_FRAMEWORK}
cxx=${HYBRIDIZER_CXX}
nvcc=${nvcc}
editor-directory=${CMAKE_BINARY_DIR}/hybridizer-projects
cmake=${CMAKE_COMMAND}
configuration=$<CONFIG>
" TARGET ${name})
endfunction()

function(_hybridizer_add_command)
  # The depfile lists every input. Naming a hand-written one here too would make the build tool stop short when it is
  # deleted, before hyb could take the satellites away.
  _hybridizer_list_generated_inputs(generated_inputs)
  set(dependencies "${work}.plan" ${generated_inputs})
  if(TARGET hybridizer_package)
    list(APPEND dependencies hyb hybridizer hybridizer_runtime hybridizer_host hybridizer_assemblies
         "${prefix}/lib/hybridizer/Hybridizer.KernelLibrary.dll")
  endif()
  foreach(library IN LISTS arg_LIBRARIES)
    get_property(stamp TARGET ${library} PROPERTY _HYBRIDIZER_STAMP)
    get_property(assembly TARGET ${library} PROPERTY HYBRIDIZER_ASSEMBLY)
    if(stamp)
      list(APPEND dependencies ${assembly}.hybridizer "${stamp}")
    endif()
  endforeach()
  _hybridizer_forget_dependencies(forget_dependencies ${builder})

  set(byproducts "")
  if(NOT kind STREQUAL "program")
    set(byproducts "${work}/headers/${name}_kernels.h" "${work}/headers/${name}_kernels.hpp"
                   "${work}/${name}_kernels.o")
  endif()
  add_custom_command(OUTPUT "${work}/stamp"
                     BYPRODUCTS ${byproducts}
                     ${forget_dependencies}
                     COMMAND "${prefix}/bin/hyb" --build-plan "${work}.plan"
                     DEPENDS "${dependencies}"
                     DEPFILE "${work}/stamp.d"
                     COMMENT "Building the C# and the kernels of ${name}"
                     VERBATIM)
  target_sources(${builder} PRIVATE "${work}/stamp")

  set(endings ${arg_FLAVORS})
  list(TRANSFORM endings REPLACE "(.+)" "_\\1.dll")
  list(APPEND endings _CUDA.cub.so)
  if(kind STREQUAL "program")
    list(APPEND endings .dll .pdb .runtimeconfig.json .deps.json)
  elseif(kind STREQUAL "library")
    list(APPEND endings .dll .pdb .assemblies)
  endif()
  list(TRANSFORM endings PREPEND "$<TARGET_FILE_DIR:${name}>/${name}" OUTPUT_VARIABLE deployed)
  set_property(TARGET ${name} APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${work}" ${deployed})
endfunction()

# Runs at the end of configuring, so that this rule comes after the project's own.
function(_hybridizer_add_install_rule)
  get_property(targets GLOBAL PROPERTY _HYBRIDIZER_TARGETS)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configurations "")
  if(multi_config)
    set(configurations "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  install(CODE "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/HybridizerInstall.cmake]==])
  _hybridizer_install_companions([==[${CMAKE_BINARY_DIR}/hybridizer-generated]==] \"${targets}\" \"${configurations}\")"
          ALL_COMPONENTS)
endfunction()
