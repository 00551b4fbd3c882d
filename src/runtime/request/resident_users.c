#include "request/resident_users.h"

#include <stdatomic.h>

/* The fields of the state. The copy and WRITES sum up all users since the count was last 0. */
enum { COUNT_MASK = (1 << 20) - 1, COPY_SHIFT = 20, COPY_MASK = 0xFF, WRITES = 1 << 28, AWAITED = 1 << 29 };

static Lock sleep_lock = LOCK_INITIALIZER;
static Condition last_user_left = CONDITION_INITIALIZER;

/* Gives up if the state has one of the `obstacles`. */
static bool join(ResidentUsers *users, ResidentUse use, uint32_t obstacles) {
  uint32_t state = atomic_load_explicit(&users->state, memory_order_relaxed);
  while ((state & obstacles) == 0) {
    uint32_t count = state & COUNT_MASK;
    bool shares_copy = use.copy != ALL_COPIES && use.copy == (int32_t)(state >> COPY_SHIFT & COPY_MASK);
    uint32_t copy = count == 0 || shares_copy ? (uint32_t)use.copy : ALL_COPIES;
    bool writes = use.writes || (count > 0 && (state & WRITES) != 0);
    if (count > 0 && writes && !shares_copy) return false;
    uint32_t next = (count + 1) | copy << COPY_SHIFT | (writes ? WRITES : 0);
    if (atomic_compare_exchange_weak(&users->state, &state, next)) return true;
  }
  return false;
}

/* Nobody overtakes one who waits, or a loop of launches would keep it waiting for good. */
bool resident_users_try_enter(ResidentUsers *users, ResidentUse use) {
  return join(users, use, AWAITED);
}

void resident_users_enter(ResidentUsers *users, ResidentUse use) {
  if (resident_users_try_enter(users, use)) return;
  system_lock(&users->queue);
  system_lock(&sleep_lock);
  atomic_fetch_or(&users->state, AWAITED);
  while (!join(users, use, 0)) system_wait(&last_user_left, &sleep_lock);
  system_unlock(&sleep_lock);
  system_unlock(&users->queue);
}

void resident_users_leave(ResidentUsers *users) {
  uint32_t before = atomic_fetch_sub(&users->state, 1);
  if ((before & AWAITED) == 0 || (before & COUNT_MASK) > 1) return;
  system_lock(&sleep_lock);
  system_wake_all(&last_user_left);
  system_unlock(&sleep_lock);
}
