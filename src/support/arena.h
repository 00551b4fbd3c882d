/* arena.h: memory that lives as long as a compilation, and growable lists on top of it. */
#ifndef HYBRIDIZER_ARENA_H
#define HYBRIDIZER_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena Arena;

struct Arena {
  ArenaChunk *chunks;
  char *next;
  size_t left;
  size_t total;
  bool is_unlimited;
  jmp_buf *exhausted; /* taken with ARENA_EXHAUSTED, so that no caller has to test for null */
  Arena *owner;       /* of a scratch arena, which counts towards the owner's total */
  Arena *scratch;     /* the open ones, as a stack that starts at the owner */
};

enum { ARENA_EXHAUSTED = 2, ARENA_LIMIT_MEBIBYTES = 900 };

/* Returns zeroed memory. */
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_grow(Arena *arena, const void *items, size_t item_size, int *capacity) __attribute__((returns_nonnull));
/* Also closes its scratch arenas, which an error may have left open. */
void arena_free(Arena *arena);

/* An arena for what one step needs only while it runs. They are closed in the opposite order of their opening. */
Arena *arena_open_scratch(Arena *owner) __attribute__((returns_nonnull));
void arena_close_scratch(Arena *scratch);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define LIST(Type)                                                                                                     \
  struct {                                                                                                             \
    Type *items;                                                                                                       \
    int count, capacity;                                                                                               \
  }

#define LIST_PUSH(arena, list, value)                                                                                  \
  do {                                                                                                                 \
    __typeof__(*(list).items) pushed = (value);                                                                        \
    if ((list).count == (list).capacity)                                                                               \
      (list).items = arena_grow(arena, (list).items, sizeof(pushed), &(list).capacity);                                \
    (list).items[(list).count++] = pushed;                                                                             \
  } while (0)

#define LIST_REMOVE(list, index)                                                                                       \
  do {                                                                                                                 \
    (list).count--;                                                                                                    \
    for (int moved = (index); moved < (list).count; moved++) (list).items[moved] = (list).items[moved + 1];            \
  } while (0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

/* Also declares NAME_index. Items pushed during the loop are visited too, so it serves as a work list. */
#define FOR_EACH(name, list)                                                                                           \
  for (int name##_index = 0, name##_done = 1; name##_done && name##_index < (list).count; name##_index++)              \
    for (__typeof__(*(list).items) name = (name##_done = 0, (list).items[name##_index]); !name##_done; name##_done = 1)

typedef LIST(const char *) StringList;

#endif
