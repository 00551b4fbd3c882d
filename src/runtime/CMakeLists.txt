find_package(Threads REQUIRED)

# A folder uses only those above it.
add_library(hybridizer_runtime SHARED
            ../manifest/reader.c ../manifest/schema.c ../support/checksum.c
            support/changes.c support/report.c support/settings.c support/system.c
            profile/profile.c profile/profile_report.c profile/spans.c
            gpu/compare.c gpu/device.c gpu/driver.c gpu/lane.c gpu/pool.c gpu/ring.c gpu/stretch.c gpu/transfer.c
            cuda_api/control.c cuda_api/errors.c cuda_api/graphics.c cuda_api/memory.c
            satellites/cub_library.c satellites/module.c satellites/processor.c satellites/satellite.c
            request/buffer_names.c request/host_pointers.c request/output.c request/request.c request/resident.c
            request/extents.c request/footprints.c request/formulas.c request/resident_users.c request/span_watch.c
            request/services.c request/shape.c request/sizes.c request/slices.c request/turn.c
            launch/constants.c launch/cub.c launch/gpu_shape.c launch/gpu_stretches.c launch/gpu_timing.c
            launch/launch.c launch/launch_cpu.c launch/launch_gpu.c launch/observed.c launch/overlap.c launch/trial.c
            launch/heap.c
            recording/graph.c recording/recording.c)
target_include_directories(hybridizer_runtime PUBLIC include ../device PRIVATE . ..)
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
