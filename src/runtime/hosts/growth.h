/* growth.h: arrays from malloc that grow. */
#ifndef RUNTIME_GROWTH_H
#define RUNTIME_GROWTH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define GROWING(Type)                                                                                                  \
  struct {                                                                                                             \
    Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                      \
    int64_t count, capacity;                                                                                           \
  }

/* Makes room for `more` items. False without memory. */
#define RESERVE(array, more)                                                                                           \
  grow((void **)&(array).items, &(array).capacity, (array).count + (more), sizeof *(array).items)

static inline bool grow(void **items, int64_t *capacity, int64_t wanted, size_t item_size) {
  if (wanted <= *capacity) return true;
  void *grown = realloc(*items, 2 * (size_t)wanted * item_size);
  if (grown == NULL) return false;
  *items = grown;
  *capacity = 2 * wanted;
  return true;
}

#endif
