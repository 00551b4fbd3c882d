/* calling.c: a launch from C. */
#include "internal.h"

#include <string.h>

enum { CUDA_LACKS_MEMORY = 2 };

HybridizerStatus hyb_host_check_cuda(HybCudaError error, const char *action) {
  if (error == 0) return HYBRIDIZER_OK;
  return hyb_host_fail(error == CUDA_LACKS_MEMORY ? HYBRIDIZER_ERROR_MEMORY : HYBRIDIZER_ERROR_DEVICE, "cannot %s: %s",
                       action, hyb_host_runtime()->cuda_get_error_string(error));
}

HybridizerStatus hyb_host_prepare(HybHostTarget *target, const HybridizerLaunch **options) {
  static const HybridizerLaunch defaults;
  const Runtime *runtime = hyb_host_runtime();
  if (!*options) *options = &defaults;
  TRY(hyb_host_load(target));
  if (!target->is_on_gpu) return HYBRIDIZER_OK;
  TRY(hyb_host_check(runtime->find_gpu()));
  HybCudaError error = runtime->cuda_set_device((*options)->device);
  if (error == 0) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_DEVICE, "cannot use GPU %d: %s", (*options)->device,
                       runtime->cuda_get_error_string(error));
}

static void set_shape(const HybridizerLaunch *options, HybLaunch *launch) {
  launch->shape.shared_bytes = options->shared_bytes;
  launch->flags = HYB_LAUNCH_DEFAULT_SHAPE;
  for (int axis = 0; axis < 3; axis++) {
    if (options->grid[axis] || options->block[axis]) launch->flags = 0;
    launch->shape.grid[axis] = options->grid[axis] ? options->grid[axis] : axis > 0;
    launch->shape.block[axis] = options->block[axis] ? options->block[axis] : axis > 0;
  }
}

static HybridizerStatus run(HybHostTarget *target, int32_t index, const HybHostArgument *arguments,
                            const HybridizerLaunch *options) {
  const HybManifest *manifest = hyb_host_runtime()->satellite_manifest(target->loaded);
  const HybEntryPoint *entry = &manifest->entry_points[index];
  /* The transcoder limits the arguments to a few KiB. */
  uint8_t block[entry->arguments_size + 1];
  HybBuffer buffers[entry->parameter_count + HYB_STATICS_BUFFERS];
  HybRelocation relocations[entry->parameter_count + 1];
  memset(block, 0, sizeof block);
  HybLaunch launch = {.satellite = target->loaded,
                      .stream = target->is_on_gpu ? options->stream : NULL,
                      .arguments = block,
                      .buffers = buffers,
                      .relocations = relocations,
                      .statics_buffer = HYB_NO_BUFFER,
                      .entry_point = index};
  set_shape(options, &launch);
  TRY(hyb_host_place(entry, arguments, options->device_arrays, &launch, relocations));
  return hyb_host_check(hyb_host_runtime()->program_launch(target->program, &launch));
}

HybridizerStatus hyb_host_call(HybHostTarget *target, HybHostKernel *kernel, const HybHostArgument *arguments,
                               const HybridizerLaunch *options) {
  TRY(hyb_host_prepare(target, &options));
  int32_t number = __atomic_load_n(&kernel->number, __ATOMIC_RELAXED);
  if (number > 0) return run(target, number - 1, arguments, options);
  /* [HybridizerIgnore] can give each flavor other entry points. */
  const HybManifest *manifest = hyb_host_runtime()->satellite_manifest(target->loaded);
  for (int32_t i = 0; i < manifest->entry_point_count; i++) {
    const HybEntryPoint *entry = &manifest->entry_points[i];
    if (strcmp(entry->symbol, kernel->symbol) != 0 || strcmp(entry->name, kernel->name) != 0 ||
        strcmp(entry->method.signature, kernel->signature) != 0)
      continue;
    __atomic_store_n(&kernel->number, i + 1, __ATOMIC_RELAXED);
    return run(target, i, arguments, options);
  }
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "%s has no code for the flavor %s", kernel->name, manifest->flavor);
}

HybridizerStatus hyb_host_synchronize(HybHostTarget *target, const HybridizerLaunch *options) {
  const Runtime *runtime = hyb_host_runtime();
  TRY(hyb_host_prepare(target, &options));
  if (!target->is_on_gpu) return HYBRIDIZER_OK;
  HybCudaError error = runtime->cuda_stream_synchronize(options->stream);
  TRY(hyb_host_check(runtime->program_take_fault()));
  if (error == 0) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_DEVICE, "the stream failed: %s", runtime->cuda_get_error_string(error));
}
