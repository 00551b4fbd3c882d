add_library(hybridizer_host STATIC arguments.c calling.c loading.c memory.c message.c)
target_include_directories(hybridizer_host PRIVATE ../runtime/include ../device)
target_link_libraries(hybridizer_host PRIVATE hybridizer_system_private_copy)
# Users link it with a compiler of their own, which cannot read another's link-time code.
set_target_properties(hybridizer_host PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)

foreach(header host.h types.h wrappers.hpp)
  configure_file(${header} "${HYBRIDIZER_LIB_DIRECTORY}/host/${header}" COPYONLY)
  if(HYBRIDIZER_INSTALL)
    install(FILES ${header} DESTINATION lib/hybridizer/host)
  endif()
endforeach()
