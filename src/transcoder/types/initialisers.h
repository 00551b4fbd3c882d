/* initialisers.h: what the IL of a static constructor shows about a field, without running it. */
#ifndef HYBRIDIZER_INITIALISERS_H
#define HYBRIDIZER_INITIALISERS_H

#include "types/model.h"

typedef struct {
  int64_t length; /* 0 unless the initialiser is `new T[constant]`, or a list of literals */
  bool has_values;
} InitialArray;

InitialArray field_initial_array(Field *field);

#endif
