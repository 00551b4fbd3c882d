#include "gpu/device.h"

#include "support/report.h"
#include "support/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(Device *) devices[MOST_DEVICES];
static _Thread_local int32_t chosen;

/* The limits are those of the most generous GPUs, so a launch that works on a GPU works on the CPU. */
static HybDeviceProperties stand_in = {
    .name = "CPU (Hybridizer stand-in device)",
    .major = 7,
    .warp_size = 32,
    .max_threads_per_block = 1024,
    .max_threads_per_multiprocessor = 2048,
    .max_block_size = {1024, 1024, 64},
    .max_grid_size = {INT32_MAX, 65535, 65535},
    .shared_memory_per_block = 48 * KIB,
    .shared_memory_per_block_opt_in = 227 * KIB,
    .shared_memory_per_multiprocessor = 228 * KIB,
    .total_constant_memory = 64 * KIB,
    .registers_per_block = 65536,
    .registers_per_multiprocessor = 65536,
    .concurrent_kernels = 1,
    .integrated = 1,
    .unified_addressing = 1,
    .can_map_host_memory = 1,
};

static void measure_stand_in(void) {
  int64_t free_bytes = 0;
  system_memory(&free_bytes, &stand_in.total_global_memory);
  stand_in.multiprocessor_count = system_processor_count();
}

const HybDeviceProperties *device_stand_in(void) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, measure_stand_in);
  return &stand_in;
}

int32_t hyb_device_is_stand_in(void) {
  return settings()->cpu_flavor || driver_device_count() == 0;
}

int32_t device_count(void) {
  if (hyb_device_is_stand_in()) return 1;
  return driver_device_count() < MOST_DEVICES ? driver_device_count() : MOST_DEVICES;
}

int32_t device_chosen(void) {
  return chosen;
}

void device_choose(int32_t ordinal) {
  chosen = ordinal;
}

Device *device_opened(int32_t ordinal) {
  return devices[ordinal];
}

int32_t hyb_exchange_device(int32_t ordinal) {
  int32_t previous = chosen;
  if (ordinal == previous) return previous;
  if (ordinal < 0 || ordinal >= device_count()) return -1;
  chosen = ordinal;
  /* Other CUDA libraries on this thread follow the driver's context. */
  driver.cuCtxSetCurrent(devices[ordinal] != NULL ? devices[ordinal]->context : NULL);
  return previous;
}

static CUresult read_attributes(CUdevice handle, HybDeviceProperties *properties) {
#define ATTRIBUTE(field, name, value) {&properties->field, value},
  const struct {
    int32_t *field;
    unsigned number;
  } attributes[] = {DRIVER_ATTRIBUTES(ATTRIBUTE)};
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
    TRY(driver.cuDeviceGetAttribute(attributes[i].field, attributes[i].number, handle));
  return CUDA_SUCCESS;
}

CUresult device_describe(int32_t ordinal, HybDeviceProperties *properties) {
  const Device *device = devices[ordinal];
  if (device != NULL || hyb_device_is_stand_in()) {
    *properties = device != NULL ? device->properties : *device_stand_in();
    return CUDA_SUCCESS;
  }
  *properties = (HybDeviceProperties){0};
  CUdevice handle = 0;
  size_t memory = 0;
  TRY(driver.cuDeviceGet(&handle, ordinal));
  TRY(driver.cuDeviceGetName(properties->name, sizeof properties->name - 1, handle));
  TRY(driver.cuDeviceTotalMem(&memory, handle));
  properties->total_global_memory = (int64_t)memory;
  return read_attributes(handle, properties);
}

static CUresult create_device(int32_t ordinal) {
  HybDeviceProperties properties;
  CUdevice handle = 0;
  CUcontext context = NULL;
  TRY(device_describe(ordinal, &properties));
  TRY(driver.cuDeviceGet(&handle, ordinal));
  int reaches_host_memory = 0;
  TRY(driver.cuDeviceGetAttribute(&reaches_host_memory, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, handle));
  int has_watchdog = 0;
  TRY(driver.cuDeviceGetAttribute(&has_watchdog, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, handle));
  TRY(driver.cuDevicePrimaryCtxRetain(&context, handle));
  Device *device = malloc(sizeof *device);
  if (device == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  *device = (Device){.ordinal = ordinal,
                     .context = context,
                     .properties = properties,
                     .reaches_host_memory = reaches_host_memory != 0,
                     .has_watchdog = has_watchdog != 0,
                     .lock = LOCK_INITIALIZER,
                     .heap_lock = LOCK_INITIALIZER};
  pool_initialize(&device->pool, context, properties.total_global_memory / 4);
  ring_initialize(&device->ring, context);
  devices[ordinal] = device;
  report_step("opened GPU %d: %s, sm_%d%d", ordinal, properties.name, properties.major, properties.minor);
  return CUDA_SUCCESS;
}

CUresult device_open(Device **device) {
  static Lock lock = LOCK_INITIALIZER;
  if (devices[chosen] == NULL) {
    system_lock(&lock);
    CUresult result = devices[chosen] == NULL ? create_device(chosen) : CUDA_SUCCESS;
    system_unlock(&lock);
    TRY(result);
  }
  *device = devices[chosen];
  return driver.cuCtxSetCurrent((*device)->context);
}

HybStatus device_require(Device **device) {
  if (settings()->cpu_flavor) return FAIL(HYB_ERROR_NO_DEVICE, "HYBRIDIZER_FLAVOR asks for a flavor other than CUDA");
  TRY(hyb_find_gpu());
  return driver_check(device_open(device), "open", "the GPU");
}

HybStatus hyb_trim_memory(void) {
  Device *device = hyb_device_is_stand_in() ? NULL : devices[chosen];
  if (device == NULL) return HYB_OK;
  TRY(device_require(&device));
  pool_trim(&device->pool);
  return HYB_OK;
}

CUresult device_visit(const Device *device, CUcontext *found) {
  CUresult result = driver.cuCtxGetCurrent(found);
  if (result != CUDA_SUCCESS) *found = device->context;
  return *found == device->context ? result : driver.cuCtxSetCurrent(device->context);
}

CUresult device_leave(const Device *device, CUcontext found) {
  return found == device->context ? CUDA_SUCCESS : driver.cuCtxSetCurrent(found);
}

CUresult device_reserve_stack(Device *device, int64_t bytes) {
  system_lock(&device->lock);
  size_t current = 0;
  CUresult result = driver.cuCtxGetLimit(&current, CU_LIMIT_STACK_SIZE);
  if (result == CUDA_SUCCESS && current < (size_t)bytes) {
    result = driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, (size_t)bytes);
    if (result != CUDA_SUCCESS && pool_trim(&device->pool))
      result = driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, (size_t)bytes);
    if (result != CUDA_SUCCESS && pool_collect(&device->pool))
      result = driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, (size_t)bytes);
  }
  system_unlock(&device->lock);
  return result;
}
