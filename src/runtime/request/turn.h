/* turn.h: launches whose host buffers conflict take turns. Two conflict if one may write bytes that the other may
 * touch, and either works on a copy. A launch claims all its buffers at once, and waits only for launches that came
 * before it, so there is neither starvation nor deadlock. */
#ifndef RUNTIME_TURN_H
#define RUNTIME_TURN_H

#include "request/request.h"

typedef struct {
  uintptr_t from;
  uintptr_t to;
  bool writes;
} Claim;

enum { TURN_USUAL_CLAIMS = 16 };

typedef struct Turn {
  struct Turn *next;
  uint64_t number; /* in the order of arrival */
  bool is_in_place;
  bool is_sorted;
  int32_t count;
  Claim *claims;
  Claim usual_claims[TURN_USUAL_CLAIMS];
} Turn;

/* Waits for the launch's turn. Its footprints have been found. */
HybStatus turn_take(Turn *turn, const Launch *launch, bool is_in_place);
void turn_end(Turn *turn);

#endif
