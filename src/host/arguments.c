/* arguments.c: from C arguments to the runtime's block of arguments, buffers and relocations. */
#include "internal.h"

#include <string.h>

enum { LAST_ARRAY_BIT = 63 };

static HybridizerStatus refuse(const HybEntryPoint *entry, const HybParameter *parameter, const char *reason) {
  return hyb_host_fail(HYBRIDIZER_ERROR_ARGUMENT, "%s, argument '%s': %s", entry->name, parameter->name, reason);
}

static int32_t flags_of(const HybParameter *parameter) {
  return HYB_BUFFER_UPLOAD | (parameter->access & HYB_ACCESS_WRITTEN ? HYB_BUFFER_WRITTEN | HYB_BUFFER_DOWNLOAD : 0);
}

/* Returns the number of elements, or -1 if it is more than .NET allows. A span starts as an array does. */
static int64_t write_lengths(const HybParameter *parameter, const HybHostArgument *argument, uint8_t *place) {
  if (argument->kind == HYB_HOST_REFERENCE) return 1;
  int64_t count = 1;
  for (int32_t axis = 0; axis < argument->rank; axis++) {
    if (argument->lengths[axis] > INT32_MAX) return -1;
    int32_t length = (int32_t)argument->lengths[axis];
    count *= length;
    if (count > INT32_MAX) return -1;
    if (argument->rank > 1) memcpy(place + sizeof(HybArray) + axis * sizeof length, &length, sizeof length);
  }
  HybArray header = {.length = (int32_t)count, .type = argument->kind == HYB_HOST_ARRAY ? parameter->type : 0};
  memcpy(place, &header, sizeof header);
  return count;
}

/* `parameters` has the one of each view. */
static void list_buffers(HybView *views, const HybParameter *const *parameters, int32_t count, HybLaunch *launch,
                         HybRelocation *relocations) {
  launch->buffer_count = hyb_host_runtime()->join_views(views, count, launch->buffers);
  launch->relocation_count = count;
  for (int32_t i = 0; i < count; i++) {
    HybBuffer *buffer = &launch->buffers[views[i].buffer];
    buffer->flags |= flags_of(parameters[i]);
    relocations[i] = (HybRelocation){HYB_IN_ARGUMENTS, views[i].buffer, parameters[i]->offset,
                                     (int64_t)((uintptr_t)views[i].start - (uintptr_t)buffer->host)};
  }
}

HybridizerStatus hyb_host_place(const HybEntryPoint *entry, const HybHostArgument *arguments, uint64_t device_arrays,
                                HybLaunch *launch, HybRelocation *relocations) {
  HybView views[entry->parameter_count + 1];
  const HybParameter *viewers[entry->parameter_count + 1];
  int32_t view_count = 0;
  int bit = 0;
  for (int32_t i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    const HybHostArgument *argument = &arguments[i];
    uint8_t *place = (uint8_t *)launch->arguments + parameter->offset;
    if (argument->kind == HYB_HOST_VALUE) {
      memcpy(place, argument->address, argument->size);
      continue;
    }
    int64_t count = write_lengths(parameter, argument, place);
    if (count < 0) return refuse(entry, parameter, "its length is more than 2147483647");
    if (count > 0 && !argument->address) return refuse(entry, parameter, "the pointer is null");

    bool is_unlisted = false;
    if (argument->kind != HYB_HOST_REFERENCE) {
      is_unlisted = device_arrays >> bit & 1;
      if (bit < LAST_ARRAY_BIT) bit++;
    }
    /* A GPU leaves a small result in mapped memory, which saves a copy. */
    if (entry->has_result && i == entry->parameter_count - 1 && argument->size <= HYB_MOST_HOST_RESULT_BYTES) {
      launch->flags |= HYB_LAUNCH_HOST_RESULT;
      is_unlisted = true;
    }
    /* An empty array that is null in C still needs an address, or it would be null in C# too. */
    if (is_unlisted && argument->address) {
      memcpy(place, (const void *)&argument->address, sizeof argument->address);
      continue;
    }
    viewers[view_count] = parameter;
    views[view_count++] = (HybView){.start = (void *)argument->address,
                                    .size = count * (int64_t)argument->size,
                                    .element_size = (int32_t)argument->size};
  }
  list_buffers(views, viewers, view_count, launch, relocations);
  return HYBRIDIZER_OK;
}
