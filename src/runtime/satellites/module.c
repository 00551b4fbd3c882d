#include "satellites/module.h"

#include "gpu/fitness.h"
#include "support/report.h"
#include "support/settings.h"

#include <stdlib.h>

static Lock lock = LOCK_INITIALIZER;
static _Atomic(Module *) modules; /* only grows, so readers need no lock */

static HybStatus check_load(CUresult result, const HybSatellite *satellite, const HybDeviceProperties *gpu) {
  return fitness_check(result, satellite->path, satellite->manifest->architectures, gpu);
}

static HybStatus find_vacant(Device *device, const char *path, Module **vacant) {
  for (*vacant = modules; *vacant != NULL; *vacant = (*vacant)->next)
    if ((*vacant)->satellite == NULL && (*vacant)->device == device) return HYB_OK;
  Module *module = calloc(1, sizeof *module);
  if (module == NULL) return FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", path);
  HybStatus status = driver_check(mailbox_create(device, &module->deferred), "prepare", path);
  if (status != HYB_OK) {
    free(module);
    return status;
  }
  module->device = device;
  module->next = modules;
  modules = *vacant = module;
  return HYB_OK;
}

static HybStatus load_module(HybSatellite *satellite, Device *device) {
  const HybManifest *manifest = satellite->manifest;
  CUmodule handle = NULL;
  TRY(check_load(WITH_ROOM(driver.cuModuleLoadData(&handle, satellite->image)), satellite, &device->properties));
  Module *module = NULL;
  Kernel *kernels = calloc((size_t)manifest->entry_point_count + 1, sizeof *kernels);
  HybStatus status = kernels != NULL ? find_vacant(device, satellite->path, &module)
                                     : FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", satellite->path);
  if (status != HYB_OK) {
    driver.cuModuleUnload(handle);
    free(kernels);
    return status;
  }
  module->handle = handle;
  module->kernels = kernels;
  module->satellite = satellite;
  satellite->modules[device->ordinal] = module;
  report_step("put %s (%s) on GPU %d", satellite->path, manifest->architectures, device->ordinal);
  return HYB_OK;
}

HybStatus module_open(HybSatellite *satellite, Module **module) {
  *module = satellite->modules[device_chosen()];
  if (*module != NULL) return driver_check(driver.cuCtxSetCurrent((*module)->device->context), "open", "the GPU");
  Device *device = NULL;
  TRY(device_require(&device));
  system_lock(&lock);
  HybStatus status = satellite->modules[device->ordinal] == NULL ? load_module(satellite, device) : HYB_OK;
  system_unlock(&lock);
  *module = satellite->modules[device->ordinal];
  return status;
}

HybStatus hyb_satellite_prepare(HybSatellite *satellite) {
  Module *module = NULL;
  return satellite->is_cuda ? module_open(satellite, &module) : HYB_OK;
}

static CUresult load_kernel(const Module *module, const HybEntryPoint *entry, Kernel *kernel) {
  const HybDeviceProperties *gpu = &module->device->properties;
  CUfunction function = NULL;
  int static_shared_bytes = 0;
  int blocks = 0;
  TRY(driver.cuModuleGetFunction(&function, module->handle, entry->symbol));
  TRY(driver.cuFuncGetAttribute(&kernel->most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  TRY(driver.cuFuncGetAttribute(&kernel->frame_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function));
  TRY(driver.cuFuncGetAttribute(&static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
  kernel->most_shared_bytes = gpu->shared_memory_per_block_opt_in - static_shared_bytes;
  if (entry->mode == HYB_MODE_BLOCKS || entry->shared_step_count > 0) /* beyond 48 KiB a kernel must opt in */
    TRY(driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  kernel->most_shared_bytes));
  int32_t threads = entry->mode == HYB_MODE_STAGED ? HYB_STAGE_THREADS : KERNEL_USUAL_THREADS;
  /* Even one block must fit in a small heap. */
  if (entry->mode == HYB_MODE_FLAT && !kernel_is_limited_by_heap(entry)) threads = KERNEL_LOOP_THREADS;
  kernel->own_threads = threads < kernel->most_threads ? threads : kernel->most_threads;
  TRY(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, kernel->own_threads, 0));
  kernel->resident_blocks = blocks * gpu->multiprocessor_count;
  kernel->deep_stack = (entry->needs & HYB_NEEDS_STACK) != 0;
  kernel->function = function;
  return CUDA_SUCCESS;
}

HybStatus module_kernel(Module *module, int32_t entry_point, const Kernel **kernel) {
  Kernel *wanted = &module->kernels[entry_point];
  *kernel = wanted;
  if (wanted->function != NULL) return HYB_OK;
  const HybEntryPoint *entry = &module->satellite->manifest->entry_points[entry_point];
  system_lock(&lock);
  CUresult result = wanted->function == NULL ? WITH_ROOM(load_kernel(module, entry, wanted)) : CUDA_SUCCESS;
  system_unlock(&lock);
  /* The driver may put off loading the module's code until now. */
  return check_load(result, module->satellite, &module->device->properties);
}

/* The clearing is queued behind the kernels that still run. */
static CUresult clear_state(const Module *module) {
  CUcontext found = NULL;
  CUresult result = device_visit(module->device, &found);
  if (result == CUDA_SUCCESS) result = mailbox_clear_state(&module->deferred, NULL);
  if (result == CUDA_SUCCESS) result = driver.cuStreamSynchronize(NULL);
  CUresult left = device_leave(module->device, found);
  return result != CUDA_SUCCESS ? result : left;
}

HybStatus hyb_take_deferred_fault(HybSatellite **satellite, HybFault *fault) {
  for (Module *module = modules; module != NULL; module = module->next) {
    if (!mailbox_has_fault(&module->deferred)) continue;
    system_lock(&lock);
    bool is_ours = mailbox_take_fault(&module->deferred, 1, fault);
    CUresult result = is_ours ? clear_state(module) : CUDA_SUCCESS;
    /* Until the state is clear no kernel can record a fault, so this one stays for the next call. */
    if (result != CUDA_SUCCESS) __atomic_store_n(&module->deferred.fault->kind, fault->kind, __ATOMIC_RELEASE);
    system_unlock(&lock);
    if (!is_ours) continue;
    TRY(driver_check(result, "clear a fault of", module->satellite->path));
    *satellite = module->satellite;
    return FAIL(HYB_FAULTED, "a kernel of %s faulted on a stream", module->satellite->path);
  }
  return HYB_OK;
}

/* Nobody could be told of a failure, and there is no later chance, so each step is tried. */
static void vacate(Module *module) {
  Device *device = module->device;
  CUcontext found = NULL;
  device_visit(device, &found);
  driver.cuCtxSynchronize();
  driver.cuModuleUnload(module->handle);
  pool_trim(&device->pool);
  for (int i = 0; module->constants != NULL && i < HYB_MOST_CONSTANT_ARRAYS; i++) free(module->constants[i].bytes);
  free(module->constants);
  module->constants = NULL;
  free(module->kernels);
  HybFault fault;
  system_lock(&lock);
  if (mailbox_take_fault(&module->deferred, 1, &fault)) {
    report_notice("a kernel of %s faulted on a stream, and was unloaded before that was thrown",
                  module->satellite->path);
    clear_state(module);
  }
  module->satellite = NULL;
  system_unlock(&lock);
  device_leave(device, found);
}

void hyb_satellite_close(HybSatellite *satellite) {
  for (int32_t ordinal = 0; ordinal < MOST_DEVICES; ordinal++)
    if (satellite->modules[ordinal] != NULL) vacate(satellite->modules[ordinal]);
  /* The profile names its kernels as the process ends. */
  if (!settings()->profiles) satellite_destroy(satellite);
}
