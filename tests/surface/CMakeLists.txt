# Holds the public surface against lists/. After a deliberate change, build the target refresh_surface.
set(lister "${CMAKE_CURRENT_BINARY_DIR}/ManagedSurface")
_hybridizer_glob(references "${main_PACK}/ref/net${main_MAJOR}.0" "*.dll")
list(TRANSFORM references PREPEND -reference:)
add_custom_command(OUTPUT "${lister}.dll"
                   COMMAND "${main_ROOT}/dotnet" exec "${main_COMPILER}" -noconfig -nologo -nostdlib -langversion:12
                           "$<$<BOOL:${HYBRIDIZER_WARNINGS_AS_ERRORS}>:-warnaserror>" "-out:${lister}.dll"
                           ${references} "${CMAKE_CURRENT_SOURCE_DIR}/ManagedSurface.cs"
                   DEPENDS ManagedSurface.cs "${main_COMPILER}"
                   COMMENT "Compiling ManagedSurface.dll"
                   COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(managed_surface ALL DEPENDS "${lister}.dll")
file(CONFIGURE OUTPUT "${lister}.runtimeconfig.json" CONTENT
     [[{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "@main_MAJOR@.0.0"},
                           "configProperties": {"System.Globalization.Invariant": true}}}]] @ONLY)

set(script "${CMAKE_CURRENT_SOURCE_DIR}/surface.sh")
set(arguments "${main_ROOT}/dotnet" "${lister}.dll" "${HYBRIDIZER_LIB_DIRECTORY}/Hybridizer.Runtime.CUDAImports.dll")
add_test(NAME surface COMMAND "${script}" check ${arguments})
set_tests_properties(surface PROPERTIES TIMEOUT 120)
add_custom_target(refresh_surface COMMAND "${script}" refresh ${arguments} VERBATIM)
add_dependencies(refresh_surface managed_surface hybridizer_assemblies)
