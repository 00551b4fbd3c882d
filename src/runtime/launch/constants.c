#include "launch/constants.h"

#include "support/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const uint8_t *start;
  int64_t size;
} Bytes;

static Lock lock = LOCK_INITIALIZER;

static bool only_reads(const HybEntryPoint *entry, int32_t field) {
  for (int32_t i = 0; i < entry->static_count; i++)
    if (entry->statics[i].field == field) return (entry->statics[i].access & HYB_ACCESS_WRITTEN) == 0;
  return false;
}

/* The elements of a static array, if the host has them and the kernel can change them by no route; else nothing. */
static Bytes unchanging_elements(const Launch *launch, int32_t field_index) {
  const HybLaunch *request = launch->request;
  const HybManifest *manifest = request->satellite->manifest;
  const HybField *field = &manifest->statics[field_index];
  if (!only_reads(launch->entry, field_index)) return (Bytes){0};
  for (int64_t i = 0; i < request->relocation_count; i++) {
    const HybRelocation *link = &request->relocations[i];
    if (link->place == HYB_IN_ARGUMENTS || link->place != request->statics_buffer ||
        link->place_offset != request->statics_offset + field->offset)
      continue;
    const HybBuffer *buffer = &request->buffers[link->target];
    if (buffer->resident != NULL || (buffer->flags & (HYB_BUFFER_UPLOAD | HYB_BUFFER_WRITTEN)) != HYB_BUFFER_UPLOAD)
      break;
    HybArray array;
    memcpy(&array, (const uint8_t *)request->buffers[link->place].host + link->place_offset, sizeof array);
    return (Bytes){(const uint8_t *)buffer->host + link->target_offset,
                   (int64_t)array.length * manifest->types[manifest->types[field->type].element].size};
  }
  return (Bytes){0};
}

static CUresult upload(const Launch *launch, const Module *module, const HybConstantArray *room, ConstantCopy *copy,
                       Bytes elements) {
  CUdeviceptr address = 0;
  size_t bank_size = 0;
  copy->size = 0;
  if (copy->bytes == NULL) copy->bytes = malloc((size_t)room->size);
  if (copy->bytes == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  memcpy(copy->bytes, elements.start, (size_t)elements.size);
  TRY(driver.cuModuleGetGlobal(&address, &bank_size, module->handle, HYB_CONSTANTS_SYMBOL));
  TRY(driver.cuMemcpyHtoDAsync(address + (CUdeviceptr)room->offset, copy->bytes, (size_t)elements.size,
                               launch->request->stream));
  /* A launch on another stream may use the copy as soon as the lock is free. */
  TRY(driver.cuStreamSynchronize(launch->request->stream));
  copy->size = elements.size;
  return CUDA_SUCCESS;
}

static CUresult place(Launch *launch, Module *module) {
  const HybManifest *manifest = module->satellite->manifest;
  if (module->constants == NULL) module->constants = calloc(HYB_MOST_CONSTANT_ARRAYS, sizeof(ConstantCopy));
  if (module->constants == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  for (int32_t i = 0; i < manifest->constant_array_count; i++) {
    const HybConstantArray *room = &manifest->constant_arrays[i];
    ConstantCopy *copy = &module->constants[i];
    Bytes elements = unchanging_elements(launch, room->field);
    if (elements.size == 0 || elements.size > room->size) continue;
    if (copy->bytes == NULL || elements.size > copy->size ||
        memcmp(copy->bytes, elements.start, (size_t)elements.size) != 0) {
      if (copy->readers > 0) continue;
      TRY(upload(launch, module, room, copy, elements));
    }
    copy->readers++;
    launch->context.constants_placed |= 1U << i;
    report_step("%s reads %s from constant memory", launch->entry->name, manifest->statics[room->field].name);
  }
  return CUDA_SUCCESS;
}

HybStatus constants_place(Launch *launch, Module *module) {
  if (module->satellite->manifest->constant_array_count == 0 || launch->entry->static_count == 0) return HYB_OK;
  system_lock(&lock);
  CUresult result = place(launch, module);
  system_unlock(&lock);
  return driver_check(result, "fill the constant memory of", launch->entry->name);
}

void constants_release(const Launch *launch, Module *module) {
  if (launch->context.constants_placed == 0) return;
  system_lock(&lock);
  for (int i = 0; i < HYB_MOST_CONSTANT_ARRAYS; i++)
    if ((launch->context.constants_placed >> i & 1) != 0) module->constants[i].readers--;
  system_unlock(&lock);
}
