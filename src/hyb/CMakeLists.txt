add_library(hybridizer_hyb STATIC
            architectures.c assembly.c build.c depfile.c deploy.c explain.c new.c plan.c satellite.c step.c system.c
            text.c ../transcoder/support/diagnostic_table.c)
target_include_directories(hybridizer_hyb PUBLIC . PRIVATE ../transcoder)
target_compile_definitions(hybridizer_hyb PRIVATE _GNU_SOURCE)
