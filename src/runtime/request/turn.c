#include "request/turn.h"

#include "support/report.h"

#include <stdatomic.h>
#include <stdlib.h>

static Lock lock = LOCK_INITIALIZER;
static Condition turn_ended = CONDITION_INITIALIZER;
static Turn *turns; /* those that run or wait, the earliest first */
static uint64_t arrivals;

/* A launch that meets no other stands here and needs no lock. The next to come moves it to the list, and leaves `crowd`
 * here until that is empty again. */
static _Atomic(Turn *) sole;
static Turn crowd;

SYSTEM_IN_FORKED_CHILD(forget_turns) {
  lock = (Lock)LOCK_INITIALIZER;
  turn_ended = (Condition)CONDITION_INITIALIZER;
  sole = turns = NULL;
}

static bool replace_sole(Turn *old, Turn *next) {
  return atomic_compare_exchange_strong(&sole, &old, next);
}

static int compare_claims(const void *left, const void *right) {
  uintptr_t first = ((const Claim *)left)->from;
  uintptr_t second = ((const Claim *)right)->from;
  return (first > second) - (first < second);
}

/* The claims are sorted and do not overlap, so their ends are sorted too. */
static bool conflicts_with_claim(const Turn *turn, const Claim *other) {
  int32_t low = 0;
  for (int32_t high = turn->count; low < high;) {
    int32_t middle = low + (high - low) / 2;
    if (turn->claims[middle].to <= other->from)
      low = middle + 1;
    else
      high = middle;
  }
  for (int32_t i = low; i < turn->count && turn->claims[i].from < other->to; i++)
    if (turn->claims[i].writes || other->writes) return true;
  return false;
}

/* A launch that meets no other never pays for sorting. */
static bool conflicts(Turn *turn, const Turn *earlier) {
  if (turn->is_in_place && earlier->is_in_place) return false;
  if (!turn->is_sorted) qsort(turn->claims, (size_t)turn->count, sizeof(Claim), compare_claims);
  turn->is_sorted = true;
  for (int32_t i = 0; i < earlier->count; i++)
    if (conflicts_with_claim(turn, &earlier->claims[i])) return true;
  return false;
}

/* The earliest with at least this number. The caller's own is the last to come into question. */
static const Turn *first_from(uint64_t number, const Turn *own) {
  for (const Turn *turn = turns; turn != NULL; turn = turn->next)
    if (turn->number >= number) return turn;
  return own;
}

static void wait_in_line(Turn *turn, const char *name) {
  system_lock(&lock);
  Turn *first = atomic_exchange(&sole, &crowd);
  if (first != NULL && first != &crowd) {
    first->number = arrivals++;
    turns = first;
  }
  turn->number = arrivals++;
  Turn **link = &turns;
  while (*link != NULL) link = &(*link)->next;
  *link = turn;
  for (const Turn *earlier = turns; earlier != turn;) {
    uint64_t number = earlier->number;
    if (conflicts(turn, earlier)) {
      report_step("%s waits for a launch that uses the same data", name);
      while (first_from(number, turn)->number == number) system_wait(&turn_ended, &lock);
    }
    earlier = first_from(number + 1, turn);
  }
  system_unlock(&lock);
}

HybStatus turn_take(Turn *turn, const Launch *launch, bool is_in_place) {
  const HybLaunch *request = launch->request;
  turn->next = NULL;
  turn->is_in_place = is_in_place;
  turn->is_sorted = false;
  turn->count = 0;
  turn->claims = request->buffer_count <= TURN_USUAL_CLAIMS ? turn->usual_claims
                                                            : malloc((size_t)request->buffer_count * sizeof(Claim));
  if (turn->claims == NULL) return launch_lacks_memory(launch);
  for (int32_t i = 0; i < request->buffer_count; i++) {
    const HybBuffer *buffer = &request->buffers[i];
    if (buffer->resident != NULL || (buffer->flags & HYB_BUFFER_PRIVATE) != 0) continue;
    Footprint footprint = slices_footprint(&launch->slices, buffer);
    uintptr_t host = (uintptr_t)buffer->host;
    if (footprint.touched.from < footprint.touched.to)
      turn->claims[turn->count++] =
          (Claim){host + (uintptr_t)footprint.touched.from, host + (uintptr_t)footprint.touched.to,
                  footprint.written.from < footprint.written.to};
  }
  if (turn->count > 0 && !replace_sole(NULL, turn)) wait_in_line(turn, launch->entry->name);
  return HYB_OK;
}

void turn_end(Turn *turn) {
  if (turn->count > 0 && !replace_sole(turn, NULL)) {
    system_lock(&lock);
    Turn **link = &turns;
    while (*link != turn) link = &(*link)->next;
    *link = turn->next;
    if (turns == NULL) sole = NULL;
    if (turn->next != NULL) system_wake_all(&turn_ended);
    system_unlock(&lock);
  }
  if (turn->claims != turn->usual_claims) free(turn->claims);
}
