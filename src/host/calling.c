/* calling.c: a launch from C. */
#include "internal.h"

#include <stdio.h>
#include <string.h>

enum { CLASS_NAME_BYTES = 1024 };

static const HybridizerLaunch defaults;

static bool is_on_gpu(const HybHostTarget *target) {
  return strcmp(hyb_host_runtime()->satellite_manifest(target->loaded)->flavor, "CUDA") == 0;
}

static HybridizerStatus prepare(HybHostTarget *target, const HybridizerLaunch *options) {
  const Runtime *runtime = hyb_host_runtime();
  TRY(hyb_host_load(target));
  if (!is_on_gpu(target)) return HYBRIDIZER_OK;
  TRY(hyb_host_check(runtime->find_gpu()));
  HybCudaError error = runtime->cuda_set_device(options->device);
  if (error == 0) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_DEVICE, "cannot use GPU %d: %s", options->device,
                       runtime->cuda_get_error_string(error));
}

static HybridizerStatus report_fault(const HybSatellite *satellite, const HybFault *fault) {
  const Runtime *runtime = hyb_host_runtime();
  /* The runtime's next text takes the place of this one. */
  char exception[CLASS_NAME_BYTES];
  (void)snprintf(exception, sizeof exception, "%s", runtime->fault_exception(satellite, fault));
  return hyb_host_fail(HYBRIDIZER_FAULTED, "%s: %s", exception, runtime->fault_message(satellite, fault, NULL));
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
  HybBuffer buffers[entry->parameter_count + 1];
  HybRelocation relocations[entry->parameter_count + 1];
  memset(block, 0, sizeof block);
  HybLaunch launch = {.satellite = target->loaded,
                      .stream = is_on_gpu(target) ? options->stream : NULL,
                      .arguments = block,
                      .buffers = buffers,
                      .relocations = relocations,
                      .statics_buffer = HYB_NO_BUFFER,
                      .entry_point = index};
  set_shape(options, &launch);
  TRY(hyb_host_place(entry, arguments, options->device_arrays, &launch, relocations));
  HybLaunchResult result;
  HybStatus status = hyb_host_runtime()->launch(&launch, &result);
  return status == HYB_FAULTED ? report_fault(target->loaded, &result.fault) : hyb_host_check(status);
}

HybridizerStatus hyb_host_call(HybHostTarget *target, const HybHostKernel *kernel, const HybHostArgument *arguments,
                               const HybridizerLaunch *options) {
  if (!options) options = &defaults;
  TRY(prepare(target, options));
  /* [HybridizerIgnore] can give each flavor other entry points. */
  const HybManifest *manifest = hyb_host_runtime()->satellite_manifest(target->loaded);
  for (int32_t i = 0; i < manifest->entry_point_count; i++) {
    const HybEntryPoint *entry = &manifest->entry_points[i];
    if (strcmp(entry->symbol, kernel->symbol) == 0 && strcmp(entry->name, kernel->name) == 0 &&
        strcmp(entry->method.signature, kernel->signature) == 0)
      return run(target, i, arguments, options);
  }
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "%s has no code for the flavor %s", kernel->name, manifest->flavor);
}

HybridizerStatus hyb_host_synchronize(HybHostTarget *target, const HybridizerLaunch *options) {
  const Runtime *runtime = hyb_host_runtime();
  if (!options) options = &defaults;
  TRY(prepare(target, options));
  if (!is_on_gpu(target)) return HYBRIDIZER_OK;
  HybCudaError error = runtime->cuda_stream_synchronize(options->stream);
  HybSatellite *satellite = NULL;
  HybFault fault;
  HybStatus status = runtime->take_deferred_fault(&satellite, &fault);
  if (status == HYB_FAULTED) return report_fault(satellite, &fault);
  TRY(hyb_host_check(status));
  if (error == 0) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_DEVICE, "the stream failed: %s", runtime->cuda_get_error_string(error));
}
