# The solution that editors open. hyb writes its projects: see src/hyb/pipeline/editor_project.c.

# Runs at the end of configuring.
function(_hybridizer_write_solution)
  get_property(targets GLOBAL PROPERTY _HYBRIDIZER_TARGETS)
  set(folder "${CMAKE_BINARY_DIR}/hybridizer-projects")
  string(REGEX REPLACE "([][*?])" "[\\1]" literal_folder "${folder}")
  file(GLOB known RELATIVE "${folder}" "${literal_folder}/*/*.csproj")
  foreach(project IN LISTS known)
    cmake_path(GET project PARENT_PATH name)
    if(NOT name IN_LIST targets)
      file(REMOVE_RECURSE "${folder}/${name}")
    endif()
  endforeach()

  set(csharp 9A19103F-16F7-4668-BE54-9A1E7A4F7556)
  set(projects "")
  set(configurations "")
  foreach(name IN LISTS targets)
    string(UUID id NAMESPACE ${csharp} NAME "${name}" TYPE SHA1 UPPER)
    string(APPEND projects "Project(\"{${csharp}}\") = \"${name}\", \"${name}\\${name}.csproj\", \"{${id}}\"\nEndProject\n")
    string(APPEND configurations "\t\t{${id}}.Debug|Any CPU.ActiveCfg = Debug|Any CPU\n"
                                 "\t\t{${id}}.Debug|Any CPU.Build.0 = Debug|Any CPU\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/Kernels.sln" @ONLY CONTENT "\
Microsoft Visual Studio Solution File, Format Version 12.00
@projects@Global
\tGlobalSection(SolutionConfigurationPlatforms) = preSolution
\t\tDebug|Any CPU = Debug|Any CPU
\tEndGlobalSection
\tGlobalSection(ProjectConfigurationPlatforms) = postSolution
@configurations@\tEndGlobalSection
EndGlobal
")
endfunction()
