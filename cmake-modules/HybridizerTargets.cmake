# The targets that hybridizer_add_kernels makes or extends. These functions read the variables of their caller.

# The target itself is the native program that starts .NET on <name>.dll.
function(_hybridizer_add_program)
  if(CMAKE_C_COMPILER_LOADED)
    set(main "${generated}/${name}@main.c")
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(main "${generated}/${name}@main.cpp")
  else()
    _hybridizer_refuse("neither C nor CXX is enabled in this directory. Add one of them to project().")
  endif()
  string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" dotnet_root "${sdk_ROOT}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main.c.in" "${main}" @ONLY)

  add_executable(${name} "${main}" "${arg_SOURCES}")
  target_link_libraries(${name} PRIVATE "${prefix}/lib/hybridizer/libhybridizer_launcher.a" ${CMAKE_DL_LIBS})
  if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set_property(TARGET ${name} PROPERTY RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
  endif()
  if(TARGET hybridizer_package)
    add_dependencies(${name} hybridizer_package)
  endif()
endfunction()

function(_hybridizer_add_library)
  add_library(${name} SHARED)
  if(CMAKE_C_COMPILER_LOADED)
    set_property(TARGET ${name} PROPERTY LINKER_LANGUAGE C)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set_property(TARGET ${name} PROPERTY LINKER_LANGUAGE CXX)
  else()
    _hybridizer_refuse("neither C nor CXX is enabled in this directory. Add one of them to project().")
  endif()
  # On Windows a shared library counts as RUNTIME.
  foreach(property LIBRARY_OUTPUT_DIRECTORY RUNTIME_OUTPUT_DIRECTORY)
    if(NOT CMAKE_${property})
      set_property(TARGET ${name} PROPERTY ${property} "${CMAKE_BINARY_DIR}/bin")
    endif()
  endforeach()
  set_target_properties(${name} PROPERTIES
                        PUBLIC_HEADER "${work}/headers/${name}_kernels.h;${work}/headers/${name}_kernels.hpp"
                        HYBRIDIZER_ASSEMBLY ${name}
                        EXPORT_PROPERTIES HYBRIDIZER_ASSEMBLY
                        _HYBRIDIZER_STAMP "${work}/stamp")
  set(installed_headers include)
  if(CMAKE_INSTALL_INCLUDEDIR)
    set(installed_headers "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
  target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:${installed_headers}>")
endfunction()

# The target gains one finished object and a folder with its headers. A custom command can only serve targets of its own
# directory, so it gets a target of its own.
function(_hybridizer_add_c_interface)
  add_custom_target(${builder} SOURCES "${arg_SOURCES}")
  add_dependencies(${name} ${builder})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${work}/headers>")

  set(object "${work}/${name}_kernels.o")
  target_sources(${name} PRIVATE "${object}")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "")
    string(REPLACE "$<CONFIG>" "${configuration}" path "${object}")
    set_source_files_properties("${path}" TARGET_DIRECTORY ${name} PROPERTIES GENERATED ON EXTERNAL_OBJECT ON)
  endforeach()

  set(library "${CMAKE_DL_LIBS}")
  if(WIN32)
    set(library "${prefix}/lib/hybridizer/libhybridizer_host.a")
  endif()
  # target_link_libraries would tie the project to one of its two signatures.
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${library})
  get_target_property(type ${name} TYPE)
  if(type STREQUAL "STATIC_LIBRARY" AND library)
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${library}>")
  endif()
endfunction()
