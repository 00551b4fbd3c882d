add_library(hybridizer_launcher STATIC launcher.c)
target_link_libraries(hybridizer_launcher PRIVATE hybridizer_system_private_copy)
# Users link it with a compiler of their own, which cannot read another's link-time code.
set_target_properties(hybridizer_launcher PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
