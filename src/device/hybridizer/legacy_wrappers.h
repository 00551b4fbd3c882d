// legacy_wrappers.h: the exported ..._ExternCWrapper functions, which old programs call with device addresses.
// The runtime does the launch. It is opened by hand, since the project's command does not link it.
#ifndef HYBRIDIZER_LEGACY_WRAPPERS_H
#define HYBRIDIZER_LEGACY_WRAPPERS_H

#include <hybridizer/legacy_call.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace hyb::wrappers {
namespace {

[[maybe_unused]] constexpr int32_t grid_sync = 2; // HYB_LAUNCH_GRID_SYNC
constexpr int32_t not_initialised = 3;            // cudaErrorInitializationError

// The path is resolved as the satellite loads, since the program may change its directory later.
struct OwnFile {
  char path[PATH_MAX] = "";
  OwnFile() {
    Dl_info info;
    if (dladdr(this, &info) == 0 || realpath(info.dli_fname, path) == nullptr) path[0] = '\0';
  }
} own_file;

void *open_runtime() {
#ifdef __aarch64__
  const char *const places[] = {"", "runtimes/linux-arm64/native/"};
#else
  const char *const places[] = {"", "runtimes/linux-x64/native/"};
#endif
  const char *name = "libhybridizer_runtime.so";
  const char *slash = strrchr(own_file.path, '/');
  void *library = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
  for (const char *place : places) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%.*s/%s%s", slash ? int(slash - own_file.path) : 0, own_file.path, place, name);
    if (library == nullptr && slash != nullptr) library = dlopen(path, RTLD_NOW);
  }
  if (library == nullptr) library = dlopen(name, RTLD_NOW);
  return library != nullptr ? dlsym(library, "hyb_wrapper_launch") : nullptr;
}

template <class... Values> int launch(int32_t entry_point, HybWrapperCall call, const Values &...values) {
  static const auto function = reinterpret_cast<decltype(&hyb_wrapper_launch)>(open_runtime());
  if (function == nullptr) {
    fprintf(stderr, "hybridizer: put libhybridizer_runtime.so beside %s\n", own_file.path);
    return not_initialised;
  }
  const void *const arguments[] = {&values..., nullptr};
  call.satellite = own_file.path;
  call.entry_point = entry_point;
  call.arrays_have_dimensions = HYB_HYBRID_ARRAYS;
  call.arguments = arguments;
  return function(&call);
}

inline HybWrapperCall shaped(int grid_x, int grid_y, int grid_z, int block_x, int block_y, int block_z, int shared,
                             int32_t flags, void *stream) {
  return {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, flags, stream, nullptr, 0, 0, nullptr};
}

} // namespace
} // namespace hyb::wrappers

// `parameters` and `values` are in parentheses, with a comma before each item.
#define HYB_UNWRAP(...) __VA_ARGS__
#define HYB_SHAPE int grid_x, int grid_y, int grid_z, int block_x, int block_y, int block_z, int shared_bytes
#define HYB_LAUNCH(index, flags, stream, values)                                                                       \
  hyb::wrappers::launch(index, hyb::wrappers::shaped(grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,  \
                                                     flags, stream) HYB_UNWRAP values)

#ifdef __CUDACC__
#define HYB_WRAPPERS(stem, index, parameters, values)                                                                  \
  extern "C" DLL_PUBLIC int stem##_ExternCWrapper_CUDA(HYB_SHAPE HYB_UNWRAP parameters) {                              \
    return HYB_LAUNCH(index, 0, nullptr, values);                                                                      \
  }                                                                                                                    \
  extern "C" DLL_PUBLIC int stem##_ExternCWrapperStream_CUDA(HYB_SHAPE, void *stream HYB_UNWRAP parameters) {          \
    return HYB_LAUNCH(index, 0, stream, values);                                                                       \
  }                                                                                                                    \
  extern "C" DLL_PUBLIC int stem##_ExternCWrapperGridSync_CUDA(HYB_SHAPE HYB_UNWRAP parameters) {                      \
    return HYB_LAUNCH(index, hyb::wrappers::grid_sync, nullptr, values);                                               \
  }                                                                                                                    \
  extern "C" DLL_PUBLIC int stem##_ExternCWrapperStreamGridSync_CUDA(HYB_SHAPE, void *stream HYB_UNWRAP parameters) {  \
    return HYB_LAUNCH(index, hyb::wrappers::grid_sync, stream, values);                                                \
  }
#else
#define HYB_WRAPPERS(stem, index, parameters, values)                                                                  \
  extern "C" DLL_PUBLIC int stem##_ExternCWrapper_OMP(int threads HYB_UNWRAP parameters) {                             \
    return hyb::wrappers::launch(index,                                                                                \
                                 hyb::wrappers::shaped(1, 1, 1, threads, 1, 1, 0, 0, nullptr) HYB_UNWRAP values);      \
  }
#endif

#endif
