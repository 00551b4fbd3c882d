/* returning.h: how the host rebuilds an object that a kernel has made. */
#ifndef HYBRIDIZER_RETURNING_H
#define HYBRIDIZER_RETURNING_H

#include "ir/program.h"

/* As in HybType. */
typedef struct {
  HybReturn way;
  const char *holder, *property;
} Returning;

Returning returning_of(Program *program, Type *type);

#endif
