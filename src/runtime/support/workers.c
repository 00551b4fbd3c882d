/* workers.c: a caller runs its own loop, as worker 0, and never waits for help. Its loop also stands in a queue, and
 * the pool's threads all join the first one, so that iterations which wait for each other do come together.
 * While several loops run, a supervisor lets them take turns at the front. It also gives spare threads to a loop that
 * stands still, since the pool's may be held by another that waits for it. */
#include "support/workers.h"

#include "support/settings.h"
#include "system/system.h"

/* Enough ranges to even out uneven work, few enough to cost nothing. */
enum { RANGES_PER_WORKER = 32, MOST_PARTS = 64 };
enum { TICK_MILLISECONDS = 10, STALLED_TICKS = 25 };

/* A worker starts on the same part in every loop, whose data its caches may still hold, and then helps with others. */
typedef struct {
  _Alignas(64) _Atomic uint64_t next;
  uint64_t end;
  _Atomic uint64_t seats; /* bit i: a thread is at work under this part's number plus i * MOST_PARTS */
} Part;

typedef struct Loop {
  HybLoopWork work;
  const void *argument;
  uint64_t count, range_length;
  int32_t part_count;
  _Alignas(64) atomic_bool is_closing;
  atomic_bool is_closed; /* it has left the queue, so nobody else can join */
  atomic_int spares;     /* those that have yet to leave */
  /* Under the lock. */
  struct Loop *next;
  uint64_t ranges_taken; /* at the last tick */
  int64_t idle_ticks;
  bool has_spares;
  Part parts[MOST_PARTS];
} Loop;

struct HybShare {
  Loop *loop;
  int32_t part, parts_left;
  bool follows_queue, has_given_way;
};

/* It changes when something has happened that threads may be waiting for. */
typedef struct {
  atomic_uint number, sleepers;
} Signal;

static struct {
  _Alignas(64) _Atomic(Loop *) first;
  Signal first_changed;
  _Alignas(64) Signal worker_left; /* raised only if it has sleepers */
  _Alignas(64) Lock lock;
  atomic_uint running; /* loops, also those that have left the queue */
  atomic_int spare_teams;
  int32_t threads;
  bool has_supervisor;
} pool = {.lock = LOCK_INITIALIZER};

/* Hazard pointers: a loop does not end while one of these points to it. */
static struct { _Alignas(64) _Atomic(Loop *) loop; } visits[MOST_WORKERS];

static _Thread_local int32_t current;

SYSTEM_IN_FORKED_CHILD(forget_workers) {
  for (int32_t worker = 0; worker <= pool.threads; worker++) visits[worker].loop = NULL;
  pool = (__typeof__(pool)){.lock = LOCK_INITIALIZER};
}

int32_t workers_count(void) {
  return settings()->workers;
}

int32_t workers_current(void) {
  return current;
}

static void signal_raise(Signal *signal) {
  signal->number++;
  if (signal->sleepers > 0) system_wake_sleepers(&signal->number);
}

/* The next loop of a kernel comes within microseconds, which is less than it takes to wake a thread. */
static void await(Signal *signal, bool (*is_over)(const void *), const void *subject) {
  enum { ROUNDS_PER_CHECK = 256 };
  double end = 0;
  for (uint32_t round = 1; settings()->spin_milliseconds > 0; round++) {
    if (is_over(subject)) return;
    system_relax();
    if (round % ROUNDS_PER_CHECK != 0) continue;
    double now = system_milliseconds();
    if (end == 0) end = now + settings()->spin_milliseconds;
    if (now > end || pool.running > 1) break; /* other callers need the processor */
  }
  signal->sleepers++;
  for (unsigned seen = signal->number; !is_over(subject); seen = signal->number)
    system_sleep_while(&signal->number, seen);
  signal->sleepers--;
}

static void set_first(Loop *loop) {
  pool.first = loop;
  signal_raise(&pool.first_changed);
}

static void append(Loop *loop) {
  loop->next = NULL;
  Loop *last = pool.first;
  while (last != NULL && last->next != NULL) last = last->next;
  if (last == NULL)
    set_first(loop);
  else
    last->next = loop;
}

static void close_loop(Loop *loop) {
  if (loop->is_closing || atomic_exchange(&loop->is_closing, true)) return;
  system_lock(&pool.lock);
  Loop *before = pool.first;
  if (before != loop) {
    while (before->next != loop) before = before->next;
    before->next = loop->next;
  } else if (loop->next != NULL) {
    set_first(loop->next);
  } else {
    pool.first = NULL;
  }
  atomic_store_explicit(&loop->is_closed, true, memory_order_release);
  system_unlock(&pool.lock);
}

HybRange workers_take(HybShare *share) {
  Loop *loop = share->loop;
  share->has_given_way = share->follows_queue && atomic_load_explicit(&pool.first, memory_order_relaxed) != loop;
  if (share->has_given_way) return (HybRange){0, 0};
  for (; share->parts_left > 0; share->parts_left--) {
    Part *part = &loop->parts[share->part];
    uint64_t range = atomic_load_explicit(&part->next, memory_order_relaxed);
    if (range < part->end && (range = atomic_fetch_add_explicit(&part->next, 1, memory_order_relaxed)) < part->end) {
      uint64_t begin = range * loop->range_length;
      return (HybRange){begin, loop->count - begin > loop->range_length ? begin + loop->range_length : loop->count};
    }
    if (++share->part == loop->part_count) share->part = 0;
  }
  return (HybRange){0, 0};
}

/* False if the thread has left for another loop. Otherwise no range is left, or the kernel has faulted. */
static bool work_as(Loop *loop, int32_t worker, bool follows_queue) {
  HybShare share = {loop, worker % loop->part_count, loop->part_count, follows_queue, false};
  loop->work(loop->argument, worker, &share);
  return !share.has_given_way;
}

/* Works under the first number from `worker` on that no other thread has in this loop. */
static void help(Loop *loop, int32_t worker, bool follows_queue) {
  for (int32_t tries = workers_count() - 1; tries > 0; tries--, worker = worker % (workers_count() - 1) + 1) {
    _Atomic uint64_t *seats = &loop->parts[worker % MOST_PARTS].seats;
    uint64_t seat = UINT64_C(1) << worker / MOST_PARTS;
    if ((atomic_fetch_or(seats, seat) & seat) != 0) continue;
    current = worker;
    if (work_as(loop, worker, follows_queue))
      close_loop(loop);
    else
      *seats &= ~seat;
    return;
  }
}

static void announce_leaving(void) {
  if (pool.worker_left.sleepers > 0) signal_raise(&pool.worker_left);
}

static bool has_first_changed(const void *seen) {
  return pool.first_changed.number != *(const unsigned *)seen;
}

static void *serve(void *number) {
  int32_t worker = (int32_t)(intptr_t)number;
  for (;;) {
    unsigned seen = pool.first_changed.number;
    Loop *loop = pool.first;
    if (loop != NULL) {
      visits[worker].loop = loop;
      if (pool.first == loop) help(loop, worker, true);
      visits[worker].loop = NULL;
      announce_leaving();
    }
    await(&pool.first_changed, has_first_changed, &seen);
  }
  return NULL;
}

static void *serve_as_spare(void *argument) {
  Loop *loop = argument;
  help(loop, 1, false);
  loop->spares--;
  announce_leaving();
  return NULL;
}

static void add_spares(Loop *loop) {
  loop->has_spares = true;
  pool.spare_teams++;
  for (int32_t worker = 1; worker < workers_count() && (uint64_t)worker < loop->count; worker++) {
    loop->spares++;
    if (!system_start_thread(serve_as_spare, loop)) loop->spares--;
  }
}

static uint64_t count_ranges_taken(const Loop *loop) {
  uint64_t taken = 0, begin = 0;
  for (const Part *part = loop->parts; part < loop->parts + loop->part_count; begin = part++->end) {
    uint64_t next = part->next;
    taken += (next < part->end ? next : part->end) - begin;
  }
  return taken;
}

static int32_t count_visitors(const Loop *loop) {
  int32_t count = 0;
  for (int32_t worker = 1; worker < workers_count(); worker++) count += visits[worker].loop == loop;
  return count;
}

static bool has_had_its_turn(const Loop *loop) {
  return loop->idle_ticks == 0 && count_visitors(loop) == pool.threads;
}

static void tick(void) {
  for (Loop *loop = pool.first; loop != NULL; loop = loop->next) {
    uint64_t taken = count_ranges_taken(loop);
    loop->idle_ticks = taken == loop->ranges_taken ? loop->idle_ticks + 1 : 0;
    loop->ranges_taken = taken;
    /* Long iterations look the same, so each further team takes four times the patience. */
    if (!loop->has_spares && loop->idle_ticks >> 2 * pool.spare_teams >= STALLED_TICKS) add_spares(loop);
  }
  Loop *first = pool.first;
  if (first == NULL || first->next == NULL || !has_had_its_turn(first)) return;
  set_first(first->next);
  append(first);
}

static void *supervise(void *unused) {
  (void)unused;
  for (;;) {
    system_sleep(TICK_MILLISECONDS);
    system_lock(&pool.lock);
    tick();
    bool is_needed = pool.has_supervisor = pool.running > 1;
    system_unlock(&pool.lock);
    if (!is_needed) return NULL;
  }
}

static void open_loop(Loop *loop) {
  system_lock(&pool.lock);
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  while (pool.threads + 1 < workers_count() && system_start_thread(serve, (void *)(intptr_t)(pool.threads + 1)))
    pool.threads++;
  if (++pool.running > 1 && !pool.has_supervisor) pool.has_supervisor = system_start_thread(supervise, NULL);
  append(loop);
  system_unlock(&pool.lock);
}

static bool is_deserted(const void *subject) {
  const Loop *loop = subject;
  return loop->is_closed && count_visitors(loop) == 0 && loop->spares == 0;
}

static void cut_into_parts(Loop *loop, int32_t workers) {
  loop->range_length = loop->count / (RANGES_PER_WORKER * (uint64_t)workers) + 1;
  loop->part_count = workers < MOST_PARTS ? workers : MOST_PARTS;
  uint64_t ranges = (loop->count - 1) / loop->range_length + 1, begin = 0;
  for (int32_t i = 0; i < loop->part_count; i++) {
    Part *part = &loop->parts[i];
    atomic_init(&part->next, begin);
    atomic_init(&part->seats, 0);
    part->end = begin = ranges * (uint64_t)(i + 1) / (uint64_t)loop->part_count;
  }
}

void workers_spread(uint64_t count, HybLoopWork work, const void *argument) {
  Loop loop; /* an initialiser would clear all the parts */
  loop.work = work;
  loop.argument = argument;
  loop.count = count;
  int32_t workers = count > 1 ? workers_count() : 1;
  cut_into_parts(&loop, workers);
  if (workers == 1) {
    work_as(&loop, 0, false);
    return;
  }
  atomic_init(&loop.is_closing, false);
  atomic_init(&loop.is_closed, false);
  atomic_init(&loop.spares, 0);
  loop.ranges_taken = 0;
  loop.idle_ticks = 0;
  loop.has_spares = false;
  open_loop(&loop);
  work_as(&loop, 0, false);
  close_loop(&loop);
  await(&pool.worker_left, is_deserted, &loop);
  if (loop.has_spares) pool.spare_teams--;
  pool.running--;
}
