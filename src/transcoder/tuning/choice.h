/* choice.h: the versions of a nest, and the code in the kernel that chooses among them at the launch.
 *
 *   if (guard of the first) { if (guard of the next) next(); else first(); } else as_written();
 */
#ifndef HYBRIDIZER_CHOICE_H
#define HYBRIDIZER_CHOICE_H

#include "tuning/guard_code.h"

typedef struct Version Version;

struct Version {
  Nest nest;
  Guard guard;
  const char *name;
  Block *test, *otherwise; /* of the kernel; nothing leads to them until the version is adopted */
  Version *next;           /* is tried once this one's guard has passed */
  Version *sibling;        /* the one that is tried where this guard fails, or null */
  bool is_replaced;        /* where the guard of the next fails, the one before this runs */
};

/* Gives it its blocks. Its guard is left to the caller. */
Version *version_new(Nest nest, const char *name);
/* A copy of the nest as it is now, with a call of its own. Its guard is opened by version_open_behind. */
Version *version_fork(const Version *original, const char *name);
void version_open_behind(Version *version, const Version *earlier);
/* Has `special` tried ahead of the others that are behind `general`. */
void version_prefer(Version *general, Version *special);
/* Must follow each step. */
void version_tidy(Version *version, const char *step);
/* Puts the first and all its next ones in place of the instructions from `call` to `last`. */
void versions_adopt(Version *first, Instruction *call, Instruction *last);

#endif
