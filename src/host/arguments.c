/* arguments.c: from C arguments to the runtime's block of arguments, buffers and relocations. */
#include "internal.h"

#include <string.h>

enum { LAST_ARRAY_BIT = 63, WIDEST_ALIGNMENT = 8 };

/* Host memory that the kernel reaches through one parameter. */
typedef struct {
  const HybParameter *parameter;
  uintptr_t start;
  uintptr_t end;
  size_t alignment;
  int32_t flags;
} View;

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

static void insert_sorted(View *views, int32_t count, View view) {
  for (; count > 0 && views[count - 1].start > view.start; count--) views[count] = views[count - 1];
  views[count] = view;
}

/* Views that overlap become one buffer, so that they are one memory on every flavor. */
static HybridizerStatus join_views(const HybEntryPoint *entry, const View *views, int32_t count, HybLaunch *launch,
                                   HybRelocation *relocations) {
  HybBuffer *open = NULL;
  for (int32_t i = 0; i < count; i++) {
    const View *view = &views[i];
    HybBuffer *buffer = open;
    if (!open || view->start == view->end || view->start >= (uintptr_t)open->host + (uintptr_t)open->size) {
      buffer = &launch->buffers[launch->buffer_count++];
      *buffer = (HybBuffer){.host = (void *)view->start};
      if (view->start != view->end) open = buffer;
    }
    uintptr_t offset = view->start - (uintptr_t)buffer->host;
    /* A GPU puts the buffer on a boundary, which must not take this view off its own. */
    if (view->start % view->alignment == 0 && offset % view->alignment != 0)
      return refuse(entry, view->parameter, "it overlaps an argument that is less well aligned");
    int64_t size = (int64_t)(view->end - (uintptr_t)buffer->host);
    if (size > buffer->size) buffer->size = size;
    buffer->flags |= view->flags;
    relocations[launch->relocation_count++] = (HybRelocation){HYB_IN_ARGUMENTS, (int32_t)(buffer - launch->buffers),
                                                              view->parameter->offset, (int64_t)offset};
  }
  return HYBRIDIZER_OK;
}

HybridizerStatus hyb_host_place(const HybEntryPoint *entry, const HybHostArgument *arguments, uint64_t device_arrays,
                                HybLaunch *launch, HybRelocation *relocations) {
  View views[entry->parameter_count + 1];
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

    bool is_on_device = false;
    if (argument->kind != HYB_HOST_REFERENCE) {
      is_on_device = device_arrays >> bit & 1;
      if (bit < LAST_ARRAY_BIT) bit++;
    }
    /* An empty array that is null in C still needs an address, or it would be null in C# too. */
    if (is_on_device && argument->address) {
      memcpy(place, (const void *)&argument->address, sizeof argument->address);
      continue;
    }
    uintptr_t start = (uintptr_t)argument->address;
    size_t sizes = argument->size | WIDEST_ALIGNMENT;
    insert_sorted(
        views, view_count++,
        (View){parameter, start, start + (size_t)count * argument->size, sizes & -sizes, flags_of(parameter)});
  }
  return join_views(entry, views, view_count, launch, relocations);
}
