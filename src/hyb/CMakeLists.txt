add_library(hybridizer_hyb STATIC
            architectures.c assembly.c build.c c_functions.c c_host.c c_types.c compiler_output.c depfile.c deploy.c
            doctor.c explain.c inspect.c new.c plan.c satellite.c step.c system.c text.c ../transcoder/support/diagnostic_table.c)
target_include_directories(hybridizer_hyb PUBLIC . PRIVATE ../transcoder ../device)
target_link_libraries(hybridizer_hyb PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(hybridizer_hyb PRIVATE _GNU_SOURCE)
