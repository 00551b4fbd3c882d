/* resident_users.h: who uses one resident buffer now. Users of the same memory run together, and so do readers; any
 * other waits. Without a conflict, entering and leaving are one atomic operation each. */
#ifndef RUNTIME_RESIDENT_USERS_H
#define RUNTIME_RESIDENT_USERS_H

#include "gpu/device.h"

/* Which copy of the bytes is used: a GPU's ordinal, or one of these. */
enum { COPY_ON_HOST = MOST_DEVICES, COPY_ON_STAND_IN, ALL_COPIES };

typedef struct {
  int32_t copy;
  bool writes;
} ResidentUse;

typedef struct {
  _Atomic uint32_t state;
  Lock queue; /* held by the one that is next */
} ResidentUsers;

/* False if it would have to wait. */
bool resident_users_try_enter(ResidentUsers *users, ResidentUse use);
/* The caller is not a user of any buffer, or two could wait for each other. */
void resident_users_enter(ResidentUsers *users, ResidentUse use);
void resident_users_leave(ResidentUsers *users);

#endif
