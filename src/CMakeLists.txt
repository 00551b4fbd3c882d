add_subdirectory(system)
add_subdirectory(support)
add_subdirectory(manifest)
add_subdirectory(transcoder)
add_subdirectory(runtime)
add_subdirectory(hyb)
add_subdirectory(launcher)
add_subdirectory(host)

# A library loads on the .NET whose reference assemblies it was compiled against, and on every later one.
# So take the oldest at hand.
_hybridizer_describe_dotnet(sdk "${HYBRIDIZER_DOTNET}" "${HYBRIDIZER_DOTNET_VERSION}")
set(oldest_major ${sdk_MAJOR})
set(oldest_pack "${sdk_PACK}")
foreach(dotnet IN ITEMS "${HYBRIDIZER_DOTNET}" ${HYBRIDIZER_SECOND_DOTNET})
  _hybridizer_dotnet_root(root "${dotnet}")
  foreach(major RANGE 8 ${sdk_MAJOR})
    _hybridizer_newest_folder(pack "${root}/packs/Microsoft.NETCore.App.Ref" "${major}.*")
    if(pack AND major LESS oldest_major)
      set(oldest_major ${major})
      set(oldest_pack "${pack}")
    endif()
  endforeach()
endforeach()
set(HYBRIDIZER_OLDEST_DOTNET_VERSION ${oldest_major} PARENT_SCOPE)
message(STATUS "Hybridizer: this build serves projects that use .NET SDK ${oldest_major} or later")
if(oldest_major GREATER 8)
  message(STATUS "Hybridizer: to serve SDK 8 too, set HYBRIDIZER_SECOND_DOTNET to the dotnet of an SDK 8")
endif()

_hybridizer_glob(framework "${oldest_pack}/ref/net${oldest_major}.0" "*.dll")
_hybridizer_glob(generators "${oldest_pack}/analyzers/dotnet/cs" "*.dll")

# Compiles FOLDER/**/*.cs to lib/hybridizer/NAME.dll.
function(add_assembly name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "DOCUMENTATION;PROGRAM" "" "REFERENCES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cs")
  list(FILTER sources EXCLUDE REGEX "/${folder}/(bin|obj)/")
  set(stem "${HYBRIDIZER_LIB_DIRECTORY}/${name}")
  set(outputs "${stem}.dll" "${stem}.pdb")
  # C# 12 is what the oldest supported SDK compiles.
  set(options -nologo -nostdlib -target:library -langversion:12 -deterministic -optimize -unsafe -nullable:enable
              -debug:portable -fullpaths -warn:8 "-out:\"${stem}.dll\"")
  if(HYBRIDIZER_WARNINGS_AS_ERRORS)
    list(APPEND options -warnaserror)
  endif()
  if(arg_PROGRAM)
    list(APPEND options -target:exe)
  endif()
  if(arg_DOCUMENTATION)
    list(APPEND options "-doc:\"${stem}.xml\"")
    list(APPEND outputs "${stem}.xml")
  endif()
  foreach(reference IN LISTS framework arg_REFERENCES)
    list(APPEND options "-reference:\"${reference}\"")
  endforeach()
  foreach(generator IN LISTS generators)
    list(APPEND options "-analyzer:\"${generator}\"")
  endforeach()
  foreach(source IN LISTS sources)
    list(APPEND options "\"${source}\"")
  endforeach()
  list(JOIN options "\n" options)
  set(response_file "${CMAKE_CURRENT_BINARY_DIR}/${name}.rsp")
  file(CONFIGURE OUTPUT "${response_file}" CONTENT "@options@\n" @ONLY)

  add_custom_command(OUTPUT ${outputs}
                     COMMAND "${sdk_ROOT}/dotnet" exec "${sdk_COMPILER}" -noconfig "@${response_file}"
                     DEPENDS "${response_file}" "${sdk_COMPILER}" ${sources} ${arg_REFERENCES}
                     COMMENT "Compiling ${name}.dll"
                     VERBATIM)
  if(HYBRIDIZER_INSTALL)
    install(FILES ${outputs} DESTINATION lib/hybridizer)
  endif()
endfunction()

add_assembly(Hybridizer.Runtime.CUDAImports managed DOCUMENTATION)
add_assembly(Hybridizer.KernelLibrary kernel-library
             REFERENCES "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.Runtime.CUDAImports.dll")
add_assembly(Hybridizer.HostData host-data PROGRAM
             REFERENCES "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.Runtime.CUDAImports.dll")
add_custom_target(hybridizer_assemblies DEPENDS "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.KernelLibrary.dll"
                                                "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.HostData.dll")
