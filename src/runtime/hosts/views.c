/* views.c: makes buffers of a launch's views, so that arguments which overlap are one memory.
 *
 *   views:    a [----)             c [--)          buffers:  [-------)   [--)
 *                b [-----)                                    a and b     c
 *
 * It compares every view with every buffer, since a kernel has few parameters. */
#include <hybridizer/hosts.h>
#include <stdbool.h>

/* No element needs more. */
enum { WIDEST_ALIGNMENT = 8 };

typedef struct {
  uintptr_t start, end;
} AddressRange;

static AddressRange range_of(const void *start, int64_t size) {
  return (AddressRange){(uintptr_t)start, (uintptr_t)start + (uintptr_t)size};
}

static HybBuffer buffer_of(AddressRange range) {
  return (HybBuffer){.host = (void *)range.start, .size = (int64_t)(range.end - range.start)};
}

static bool overlaps(const HybBuffer *buffer, AddressRange range) {
  AddressRange own = range_of(buffer->host, buffer->size);
  return own.start < range.end && range.start < own.end;
}

/* Returns the new count. The buffers do not overlap, so taking one in cannot make `added` meet one that it has passed.
 */
static int32_t add_buffer(HybBuffer *buffers, int32_t count, AddressRange added) {
  int32_t kept = 0;
  for (int32_t i = 0; i < count; i++) {
    AddressRange range = range_of(buffers[i].host, buffers[i].size);
    if (!overlaps(&buffers[i], added)) {
      buffers[kept++] = buffer_of(range);
      continue;
    }
    if (range.start < added.start) added.start = range.start;
    if (range.end > added.end) added.end = range.end;
  }
  buffers[kept] = buffer_of(added);
  return kept + 1;
}

/* The largest that its elements can need and that the host gave them. */
static uintptr_t alignment_of(const HybView *view) {
  uintptr_t bits = (uintptr_t)view->start | (uintptr_t)view->element_size | WIDEST_ALIGNMENT;
  return (uintptr_t)1 << __builtin_ctzll(bits);
}

int32_t hyb_join_views(HybView *views, int32_t count, HybBuffer *buffers) {
  int32_t buffer_count = 0;
  for (int32_t i = 0; i < count; i++)
    if (views[i].size > 0) buffer_count = add_buffer(buffers, buffer_count, range_of(views[i].start, views[i].size));

  for (HybView *view = views; view < views + count; view++) {
    AddressRange own = range_of(view->start, view->size);
    view->buffer = 0;
    while (view->buffer < buffer_count && !overlaps(&buffers[view->buffer], own)) view->buffer++;
    if (view->buffer == buffer_count) buffers[buffer_count++] = buffer_of(own);
  }

  /* A GPU puts a buffer's start on a boundary, so it must be on one here too for the widest view to stay aligned. */
  for (const HybView *view = views; view < views + count; view++) {
    HybBuffer *buffer = &buffers[view->buffer];
    uintptr_t padding = (uintptr_t)buffer->host & (alignment_of(view) - 1);
    buffer->host = (void *)((uintptr_t)buffer->host - padding);
    buffer->size += (int64_t)padding;
  }
  return buffer_count;
}
