# The NuGet packages, in share/hybridizer/feed. Each holds the part of an installation that it needs.
set(HYBRIDIZER_WINDOWS_BUILD "" CACHE PATH "A finished build for Windows, whose tools and runtime join the packages")
set(HYBRIDIZER_NOTICES "" CACHE PATH "A folder with the licences of the libraries in the packages")
set(feed "${PROJECT_BINARY_DIR}/share/hybridizer/feed")
file(MAKE_DIRECTORY "${feed}")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(built "${CMAKE_CURRENT_BINARY_DIR}")
set(library Hybridizer.Runtime.CUDAImports)
set(major ${HYBRIDIZER_OLDEST_DOTNET_VERSION})

_hybridizer_describe_dotnet(sdk "${HYBRIDIZER_DOTNET}" "${HYBRIDIZER_DOTNET_VERSION}")
foreach(dotnet IN ITEMS "${HYBRIDIZER_DOTNET}" ${HYBRIDIZER_SECOND_DOTNET})
  _hybridizer_dotnet_root(root "${dotnet}")
  _hybridizer_newest_folder(pack "${root}/packs/Microsoft.NETCore.App.Ref" "${major}.*")
  if(pack)
    _hybridizer_glob(framework "${pack}/ref/net${major}.0" "*.dll")
  endif()
endforeach()
list(TRANSFORM framework PREPEND -reference:\")
list(TRANSFORM framework APPEND \")
list(JOIN framework "\n" framework)
file(CONFIGURE OUTPUT framework.rsp CONTENT "@framework@\n" @ONLY)

function(add_program name source)
  configure_file(tool/runtimeconfig.json.in ${name}.runtimeconfig.json @ONLY)
  configure_file(${source} ${name}.cs COPYONLY)
  add_custom_command(OUTPUT "${built}/${name}.dll"
                     COMMAND "${sdk_ROOT}/dotnet" exec "${sdk_COMPILER}" -noconfig -nologo -nostdlib -deterministic
                             -optimize -langversion:12 -nullable:enable -warnaserror @framework.rsp -out:${name}.dll
                             ${name}.cs
                     DEPENDS "${built}/${name}.cs" "${built}/framework.rsp"
                     COMMENT "Compiling ${name}.dll"
                     VERBATIM)
endfunction()

add_program(Hybridizer.Tool tool/Launcher.cs)
add_program(Retarget packages/Retarget.cs)
add_custom_command(OUTPUT "${built}/standard.dll"
                   COMMAND "${sdk_ROOT}/dotnet" exec Retarget.dll "${HYBRIDIZER_LIB_DIRECTORY}/${library}.dll" standard.dll
                   DEPENDS "${built}/Retarget.dll" "${HYBRIDIZER_LIB_DIRECTORY}/${library}.dll"
                   COMMENT "Making the reference assembly for .NET Standard"
                   VERBATIM)

# These two add `path in the package|file` to the caller's `contents`.
function(add_files folder)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    list(APPEND contents "${folder}/${name}|${file}")
  endforeach()
  return(PROPAGATE contents)
endfunction()

function(add_tree folder source pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/${pattern}")
  foreach(file IN LISTS files)
    list(APPEND contents "${folder}/${file}|${source}/${file}")
  endforeach()
  return(PROPAGATE contents)
endfunction()

macro(add_transcoder prefix)
  add_files(${prefix}/bin "${HYBRIDIZER_BIN_DIRECTORY}/hybridizer${CMAKE_EXECUTABLE_SUFFIX}" ${HYBRIDIZER_TOOL_LIBRARIES}
            ${windows_transcoder})
  add_files(${prefix}/lib/hybridizer "${HYBRIDIZER_LIB_DIRECTORY}/${library}.dll" "${runtime}" ${windows_runtime}
            "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.KernelLibrary.dll")
  add_tree(${prefix}/include "${PROJECT_SOURCE_DIR}/src/device" *.h)
  if(HYBRIDIZER_NOTICES)
    add_tree(notices "${HYBRIDIZER_NOTICES}" *)
  endif()
endmacro()

# Packs `contents`, and empties it.
function(add_package id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TYPE;DESCRIPTION" "TARGETS")
  configure_file(packages/package.nuspec.in ${id}.nuspec @ONLY)
  list(APPEND contents "${id}.nuspec|${built}/${id}.nuspec" "LICENSE|${PROJECT_SOURCE_DIR}/LICENSE")
  list(TRANSFORM contents REPLACE "^[^|]+\\|(.+)" "\\1" OUTPUT_VARIABLE files)
  # The programs are named as targets instead, which every generator can build.
  list(FILTER files EXCLUDE REGEX "/(hyb|hybridizer|libhybridizer_runtime)(\\.(exe|so|dll))?$")
  list(APPEND files ${windows_hyb} ${windows_transcoder} ${windows_runtime})
  list(JOIN contents "\n" contents)
  file(CONFIGURE OUTPUT ${id}.contents CONTENT "@contents@\n" @ONLY)
  set(package "${feed}/${id}.${PROJECT_VERSION}.nupkg")
  add_custom_command(OUTPUT "${package}"
                     COMMAND "${CMAKE_COMMAND}" "-DCONTENTS=${built}/${id}.contents" "-DPACKAGE=${package}"
                             -P "${here}/packages/pack.cmake"
                     DEPENDS ${files} ${arg_TARGETS} "${built}/${id}.contents" packages/pack.cmake
                     COMMENT "Packing ${id}"
                     VERBATIM)
  set(packages ${packages} "${package}" PARENT_SCOPE)
  set(contents "" PARENT_SCOPE)
endfunction()

set(packages "")
set(contents "")
set(runtime "${HYBRIDIZER_LIB_DIRECTORY}/libhybridizer_runtime${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(platform linux-x64)
if(WIN32)
  set(platform win-x64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(platform linux-arm64)
endif()
set(musl_platform "")
if(NOT WIN32)
  string(REPLACE linux linux-musl musl_platform ${platform})
  if(EXISTS /etc/alpine-release)
    set(platform ${musl_platform})
    set(musl_platform "")
  endif()
endif()
# The files of both systems share the folders under tools, since their names differ.
if(HYBRIDIZER_WINDOWS_BUILD)
  set(windows_hyb "${HYBRIDIZER_WINDOWS_BUILD}/bin/hyb.exe")
  _hybridizer_glob(windows_transcoder "${HYBRIDIZER_WINDOWS_BUILD}/bin" "*.dll")
  list(APPEND windows_transcoder "${HYBRIDIZER_WINDOWS_BUILD}/bin/hybridizer.exe")
  set(windows_runtime "${HYBRIDIZER_WINDOWS_BUILD}/lib/hybridizer/libhybridizer_runtime.dll")
endif()

set(stem "${HYBRIDIZER_LIB_DIRECTORY}/${library}")
add_files(lib/net${major}.0 "${stem}.dll" "${stem}.xml")
add_files(ref/net${major}.0 "${stem}.dll" "${stem}.xml")
list(APPEND contents "ref/netstandard2.0/${library}.dll|${built}/standard.dll")
add_files(runtimes/${platform}/native "${runtime}")
add_files(runtimes/win-x64/native ${windows_runtime})
# Without this empty file, NuGet would give musl the runtime for glibc.
if(musl_platform)
  add_files(runtimes/${musl_platform}/native "${here}/build/_._")
endif()
# NuGet gives buildTransitive to the projects that name the package too.
add_tree(buildTransitive "${here}/build" *)
add_transcoder(tools)
add_files(tools/bin "${HYBRIDIZER_BIN_DIRECTORY}/hyb${CMAKE_EXECUTABLE_SUFFIX}" ${windows_hyb})
add_package(${library} TYPE Dependency TARGETS hyb hybridizer hybridizer_runtime
            DESCRIPTION "Compiles the C# methods marked [EntryPoint] for the GPU and the CPU, and launches them.")

add_transcoder(tools/net${major}.0/any)
add_files(tools/net${major}.0/any "${built}/Hybridizer.Tool.dll" "${built}/Hybridizer.Tool.runtimeconfig.json"
          "${here}/tool/DotnetToolSettings.xml")
add_package(Hybridizer TYPE DotnetTool TARGETS hybridizer hybridizer_runtime
            DESCRIPTION "The command hybridizer, which translates .NET assemblies to CUDA and C++.")

add_tree(content "${PROJECT_SOURCE_DIR}/templates/msbuild" *)
add_files(content/.template.config "${here}/packages/template.json")
add_package(Hybridizer.App.Template TYPE Template DESCRIPTION "The project template hybridizer-app.")

add_custom_target(hybridizer_feed ALL DEPENDS ${packages})
add_dependencies(hybridizer_feed hybridizer_assemblies)
if(HYBRIDIZER_INSTALL)
  install(FILES ${packages} DESTINATION share/hybridizer/feed)
endif()
