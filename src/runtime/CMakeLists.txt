find_package(Threads REQUIRED)

add_library(hybridizer_runtime SHARED
            buffer_names.c constants.c cub.c cuda_control.c cuda_errors.c cuda_graphics.c cuda_memory.c device.c
            driver.c gpu_shape.c gpu_timing.c graph.c lane.c launch_cpu.c launch_gpu.c launching.c module.c overlap.c
            pool.c processor.c profile.c profile_report.c recording.c report.c resident.c ring.c satellite.c services.c
            settings.c shape.c sizes.c slices.c spans.c system.c transfer.c wrappers.c)
target_include_directories(hybridizer_runtime PUBLIC include ../device)
target_compile_definitions(hybridizer_runtime PRIVATE _GNU_SOURCE)
target_link_libraries(hybridizer_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its copying threads never end, so its code must never be unloaded.
target_link_options(hybridizer_runtime PRIVATE "LINKER:-z,nodelete")
set_target_properties(hybridizer_runtime PROPERTIES C_VISIBILITY_PRESET hidden)

set(toolkit_headers "")
if(HYBRIDIZER_NVCC)
  file(REAL_PATH "${HYBRIDIZER_NVCC}" nvcc)
  cmake_path(GET nvcc PARENT_PATH toolkit)
  set(toolkit_headers "${toolkit}/../include" "${toolkit}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include")
endif()
find_path(HYBRIDIZER_NVTX_DIRECTORY nvtx3/nvToolsExt.h HINTS ${toolkit_headers} DOC "The folder that holds nvtx3/")
if(HYBRIDIZER_NVTX_DIRECTORY)
  target_include_directories(hybridizer_runtime SYSTEM PRIVATE "${HYBRIDIZER_NVTX_DIRECTORY}")
  target_compile_definitions(hybridizer_runtime PRIVATE HYB_HAS_NVTX)
endif()
