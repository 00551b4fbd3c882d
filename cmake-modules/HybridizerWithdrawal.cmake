# Takes satellites away at the times when their own target's build cannot.

# Runs at the end of configuring. A plan whose target is gone says where that target's satellites are.
function(_hybridizer_withdraw_removed_targets)
  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  get_property(targets GLOBAL PROPERTY _HYBRIDIZER_TARGETS)
  set(generated "${CMAKE_BINARY_DIR}/hybridizer-generated")
  _hybridizer_glob(plans "${generated}" "*.plan")
  foreach(plan IN LISTS plans)
    cmake_path(GET plan STEM LAST_ONLY stem)
    string(REGEX REPLACE "@.*" "" name "${stem}")
    if(name IN_LIST targets)
      continue()
    endif()
    if(EXISTS "${generated}/${stem}.deployed")
      execute_process(COMMAND "${prefix}/bin/hyb" --withdraw-plan "${plan}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
    file(REMOVE_RECURSE "${plan}" "${generated}/${stem}.deployed" "${generated}/${stem}"
         "${generated}/${name}@main.c" "${generated}/${name}@main.cpp")
  endforeach()
endfunction()

# Once find_package is gone from the project, only the cache can bring in code of ours: a file that project() reads.
function(_hybridizer_leave_hook)
  set(hook CMAKE_PROJECT_${CMAKE_PROJECT_NAME}_INCLUDE)
  set(file "${CMAKE_BINARY_DIR}/hybridizer-withdrawal.cmake")
  if(DEFINED ${hook} AND NOT "${${hook}}" STREQUAL file)
    return()
  endif()
  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/withdrawal.cmake.in" "${file}" @ONLY)
  set(${hook} "${file}" CACHE INTERNAL "Removes the satellites if Hybridizer leaves the project")
endfunction()

# Runs at the start of configuring, which is part of a build and may be the part that fails.
function(_hybridizer_withdraw_outdated_targets)
  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  # This may fail without harm: in a build tree hyb may not exist yet, and a plan may be from another release.
  execute_process(COMMAND "${prefix}/bin/hyb" --withdraw-outdated "${CMAKE_BINARY_DIR}/hybridizer-generated"
                  ERROR_QUIET)
endfunction()

# Hybridizer's own targets, where it is a subproject, are left out.
function(_hybridizer_list_project_targets result)
  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  set(${result} "")
  set(directories "${CMAKE_SOURCE_DIR}")
  while(directories)
    list(POP_FRONT directories directory)
    get_property(binary_directory DIRECTORY "${directory}" PROPERTY BINARY_DIR)
    if(NOT binary_directory STREQUAL prefix)
      get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
      get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
      list(APPEND directories ${children})
      list(APPEND ${result} ${targets})
    endif()
  endwhile()
  return(PROPAGATE ${result})
endfunction()

# Runs at the end of configuring. A build tool sees neither the environment nor an input that became older, and it stops
# at the first target that fails. So each build starts with one quick step that withdraws whatever is outdated.
function(_hybridizer_add_watch)
  _hybridizer_list_project_targets(targets)
  if(NOT targets)
    return()
  endif()
  get_property(prefix GLOBAL PROPERTY _HYBRIDIZER_PREFIX)
  set(generated "${CMAKE_BINARY_DIR}/hybridizer-generated")
  set(marker "${generated}/.watched")
  # As at the start of configuring, this may fail without harm.
  set(ignoring_failure 2> /dev/null || true)
  if(CMAKE_HOST_WIN32)
    set(ignoring_failure 2> NUL || cd .)
  endif()
  add_custom_target(hybridizer_watch
                    COMMAND "${prefix}/bin/hyb" --withdraw-outdated "${generated}" ${ignoring_failure}
                    BYPRODUCTS "${marker}"
                    COMMENT "Checking for outdated satellites"
                    VERBATIM)

  # Ninja decides what to build before it runs any target, but after it has brought the inputs of build.ninja up to
  # date. As one of those the step comes in time, and since the marker never changes, nothing follows from it.
  if(CMAKE_GENERATOR MATCHES "Ninja" AND NOT CMAKE_SUPPRESS_REGENERATION)
    file(CONFIGURE OUTPUT "${marker}" CONTENT "")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${marker}")
    return()
  endif()
  foreach(target IN LISTS targets)
    add_dependencies(${target} hybridizer_watch)
  endforeach()
endfunction()
