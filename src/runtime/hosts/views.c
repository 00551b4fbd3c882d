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

static uintptr_t start_of(const HybBuffer *buffer) {
  return (uintptr_t)buffer->host;
}

static uintptr_t end_of(const HybBuffer *buffer) {
  return start_of(buffer) + (uintptr_t)buffer->size;
}

static bool overlap(const HybBuffer *first, const HybBuffer *second) {
  return start_of(first) < end_of(second) && start_of(second) < end_of(first);
}

static HybBuffer hull(const HybBuffer *first, const HybBuffer *second) {
  uintptr_t start = start_of(first) < start_of(second) ? start_of(first) : start_of(second);
  uintptr_t end = end_of(first) > end_of(second) ? end_of(first) : end_of(second);
  return (HybBuffer){.host = (void *)start, .size = (int64_t)(end - start)};
}

static HybBuffer buffer_of(const HybView *view) {
  return (HybBuffer){.host = view->start, .size = view->size};
}

/* Returns the new count. The buffers do not overlap, so taking one in cannot make `added` meet one that it has passed.
 */
static int32_t add_buffer(HybBuffer *buffers, int32_t count, HybBuffer added) {
  int32_t kept = 0;
  for (int32_t i = 0; i < count; i++) {
    if (overlap(&buffers[i], &added))
      added = hull(&buffers[i], &added);
    else
      buffers[kept++] = buffers[i];
  }
  buffers[kept] = added;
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
    if (views[i].size > 0) buffer_count = add_buffer(buffers, buffer_count, buffer_of(&views[i]));

  for (HybView *view = views; view < views + count; view++) {
    HybBuffer own = buffer_of(view);
    view->buffer = 0;
    while (view->buffer < buffer_count && !overlap(&buffers[view->buffer], &own)) view->buffer++;
    if (view->buffer == buffer_count) buffers[buffer_count++] = own;
  }

  /* A GPU puts a buffer's start on a boundary, so it must be on one here too for the widest view to stay aligned. */
  for (const HybView *view = views; view < views + count; view++) {
    HybBuffer *buffer = &buffers[view->buffer];
    uintptr_t padding = start_of(buffer) & (alignment_of(view) - 1);
    buffer->host = (void *)(start_of(buffer) - padding);
    buffer->size += (int64_t)padding;
  }
  return buffer_count;
}
