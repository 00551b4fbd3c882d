add_library(hybridizer_launcher STATIC launcher.c)
target_compile_definitions(hybridizer_launcher PRIVATE _GNU_SOURCE)
# Users link it with a compiler of their own, which cannot read another's link-time code.
set_target_properties(hybridizer_launcher PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
