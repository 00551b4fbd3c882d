find_package(Threads REQUIRED)

add_library(hybridizer_runtime SHARED
            cuda_control.c cuda_errors.c cuda_graphics.c cuda_memory.c device.c driver.c gpu_shape.c graph.c lane.c
            launch_cpu.c launch_gpu.c launching.c module.c overlap.c pool.c recording.c report.c resident.c ring.c satellite.c
            services.c settings.c shape.c sizes.c slices.c system.c transfer.c)
target_include_directories(hybridizer_runtime PUBLIC include ../device)
target_compile_definitions(hybridizer_runtime PRIVATE _GNU_SOURCE)
target_link_libraries(hybridizer_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its copying threads never end, so its code must never be unloaded.
target_link_options(hybridizer_runtime PRIVATE "LINKER:-z,nodelete")
set_target_properties(hybridizer_runtime PROPERTIES C_VISIBILITY_PRESET hidden)
target_sources(hybridizer_runtime PRIVATE processor.c constants.c wrappers.c)
