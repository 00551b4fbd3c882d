#include "request/span_watch.h"

#include "profile/profile.h"
#include "profile/usage.h"
#include "support/report.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 512, BLOCK_WORDS = BLOCK_BYTES / sizeof(uint64_t) };

/* A program that holds on to its span shows it early; others should not pay for long. See span_watch_after_launch. */
enum { EAGER_UPLOADS = 8 };

/* After a comparison that nothing else needed, so many times its duration passes before the next. */
enum { REST_FACTOR = 50 };
/* Comparing so much takes a tenth of the shortest wait. */
#define ALWAYS_CHECKED_BYTES (16 * KIB)

struct SpanWatch {
  uint8_t *host;
  int64_t size;
  Lock lock;
  Device *gpu;                /* of the last copy; its threads compare too */
  _Atomic bool is_on;         /* the sums are of what both sides held after the last copy */
  _Atomic bool is_unchecked;  /* a launch has relied on blocks that nobody has compared since */
  _Atomic bool is_changed;    /* the host has written */
  _Atomic bool is_overrun;    /* and so has a kernel */
  bool was_missed;            /* and perhaps before a launch that did not see it */
  _Atomic int64_t eager_size; /* to download after the next launch that writes */
  int64_t uploads;
  _Atomic double due;               /* for hyb_resident_check_spans, as system_milliseconds */
  SpanWatch *next, **link;          /* among the unchecked; `link` is null otherwise */
  uint8_t first_block[BLOCK_BYTES]; /* quicker to compare than to sum */
  uint64_t sums[];
};

static Lock list_lock = LOCK_INITIALIZER; /* taken before a watch's */
static SpanWatch *unchecked;
static _Atomic bool has_unchecked;
static uint64_t keys[BLOCK_WORDS];

/* SplitMix64. */
static void make_keys(void) {
  for (uint64_t i = 0; i < BLOCK_WORDS; i++) {
    uint64_t key = (i + 1) * UINT64_C(0x9E3779B97F4A7C15);
    key = (key ^ key >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    key = (key ^ key >> 27) * UINT64_C(0x94D049BB133111EB);
    keys[i] = key ^ key >> 31;
  }
}

/* UMAC's NH hash, which vectorises. With the word added, a half still counts where its partner cancels the key. */
static uint64_t sum_of_block(const uint8_t *bytes) {
  uint64_t sum = 0;
  for (size_t i = 0; i < BLOCK_WORDS; i++) {
    uint64_t word = 0;
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    uint64_t keyed = word + keys[i];
    sum += (keyed & UINT32_MAX) * (keyed >> 32) + word;
  }
  return sum;
}

static size_t block_size(const SpanWatch *watch, int64_t offset) {
  return (size_t)(watch->size - offset < BLOCK_BYTES ? watch->size - offset : BLOCK_BYTES);
}

/* `bytes` are some side's block at `offset`. */
static uint64_t sum_of(const SpanWatch *watch, int64_t offset, const uint8_t *bytes) {
  if (block_size(watch, offset) == BLOCK_BYTES) return sum_of_block(bytes);
  uint8_t padded[BLOCK_BYTES] = {0};
  memcpy(padded, bytes, block_size(watch, offset));
  return sum_of_block(padded);
}

static bool host_differs(const SpanWatch *watch, int64_t offset) {
  if (offset == 0) return memcmp(watch->host, watch->first_block, block_size(watch, 0)) != 0;
  return sum_of(watch, offset, watch->host + offset) != watch->sums[offset / BLOCK_BYTES];
}

static void remember(SpanWatch *watch, int64_t offset, const uint8_t *bytes, uint64_t sum) {
  if (offset == 0) memcpy(watch->first_block, bytes, block_size(watch, 0));
  watch->sums[offset / BLOCK_BYTES] = sum;
}

SpanWatch *span_watch_create(void *host, int64_t size) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, make_keys);
  SpanWatch *watch = calloc(1, sizeof *watch + (size_t)(size / BLOCK_BYTES + 1) * sizeof *watch->sums);
  if (watch != NULL) *watch = (SpanWatch){.host = host, .size = size, .lock = LOCK_INITIALIZER};
  return watch;
}

static void unlist(SpanWatch *watch) {
  if (watch->link == NULL) return;
  *watch->link = watch->next;
  if (watch->next != NULL) watch->next->link = watch->link;
  watch->link = NULL;
  has_unchecked = unchecked != NULL;
}

void span_watch_destroy(SpanWatch *watch) {
  system_lock(&list_lock);
  unlist(watch);
  system_unlock(&list_lock);
  free(watch);
}

/* Passes over the buffer. Each is work for the ring's threads, or without a worker for this one. */

typedef struct {
  SpanWatch *watch;
  uint8_t *device;
  int64_t size;
  _Atomic int64_t taken;
  _Atomic bool has_results;
} Pass;

/* Gives the chunk's size, or 0 after the last. */
static size_t next_chunk(Pass *pass, int64_t *start) {
  int64_t most = ring_chunk_bytes(pass->size);
  *start = atomic_fetch_add(&pass->taken, most);
  if (*start >= pass->size) return 0;
  return (size_t)(pass->size - *start < most ? pass->size - *start : most);
}

/* The sums are of the bytes as they were sent, whatever another thread writes meanwhile. */
static CUresult upload_chunks(RingWorker *worker, void *task) {
  Pass *pass = task;
  SpanWatch *watch = pass->watch;
  for (int slot = 0;; slot = 1 - slot) {
    int64_t start = 0;
    size_t size = next_chunk(pass, &start);
    if (size == 0) return CUDA_SUCCESS;
    uint8_t *sent = worker != NULL ? ring_slot(worker, slot) : pass->device + start;
    if (worker != NULL) TRY(driver.cuEventSynchronize(worker->slot_copied[slot]));
    for (int64_t offset = start; offset < start + (int64_t)size; offset += BLOCK_BYTES) {
      uint8_t *block = memcpy(sent + (offset - start), watch->host + offset, block_size(watch, offset));
      remember(watch, offset, block, sum_of(watch, offset, block));
    }
    if (worker == NULL) continue;
    TRY(driver.cuMemcpyHtoDAsync(driver_address(pass->device + start), sent, size, worker->stream));
    TRY(driver.cuEventRecord(worker->slot_copied[slot], worker->stream));
  }
}

/* Whether kernels have changed it. If not, a write of the host's stays, even one that another thread makes now. */
static bool merge_block(SpanWatch *watch, int64_t offset, const uint8_t *received) {
  uint64_t received_sum = sum_of(watch, offset, received);
  bool has_results = !watch->is_on || received_sum != watch->sums[offset / BLOCK_BYTES];
  if (!has_results && memcmp(watch->host + offset, received, block_size(watch, offset)) == 0) return false;
  if (watch->is_on && host_differs(watch, offset)) {
    watch->is_changed = true;
    if (!has_results) return false;
  }
  /* Also where the sums agree by chance: a kernel's results never depend on them. */
  memcpy(watch->host + offset, received, block_size(watch, offset));
  remember(watch, offset, received, received_sum);
  return true;
}

static CUresult download_chunks(RingWorker *worker, void *task) {
  Pass *pass = task;
  int64_t start = 0;
  for (size_t size = next_chunk(pass, &start); size != 0; size = next_chunk(pass, &start)) {
    uint8_t *received = worker != NULL ? ring_slot(worker, 0) : pass->device + start;
    if (worker != NULL) {
      TRY(driver.cuMemcpyDtoHAsync(received, driver_address(pass->device + start), size, worker->stream));
      TRY(driver.cuStreamSynchronize(worker->stream));
    }
    bool has_results = false;
    for (int64_t done = 0; done < (int64_t)size; done += BLOCK_BYTES)
      has_results |= merge_block(pass->watch, start + done, received + done);
    if (has_results) pass->has_results = true;
  }
  return CUDA_SUCCESS;
}

static CUresult compare_chunks(RingWorker *worker, void *task) {
  (void)worker;
  Pass *pass = task;
  int64_t start = 0;
  for (size_t size = next_chunk(pass, &start); size != 0; size = next_chunk(pass, &start))
    for (int64_t done = 0; done < (int64_t)size; done += BLOCK_BYTES)
      if (host_differs(pass->watch, start + done)) pass->watch->is_changed = true;
  return CUDA_SUCCESS;
}

static CUresult run_pass(Pass *pass, RingWork work, Device *gpu) {
  if (gpu == NULL) return work(NULL, pass);
  CUcontext found = NULL;
  CUresult result = device_visit(gpu, &found);
  if (result == CUDA_SUCCESS && pass->device != NULL) result = ring_await_queued_work(&gpu->ring);
  if (result == CUDA_SUCCESS) result = ring_run(&gpu->ring, ring_threads(pass->size), work, pass);
  CUresult left = device_leave(gpu, found);
  return result != CUDA_SUCCESS ? result : left;
}

static HybStatus copy(Pass *pass, Device *gpu, HybBufferFlags direction) {
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  bool is_observed = gpu != NULL && settings()->is_observed;
  const char *action = uploads ? "upload" : "download";
  Span span;
  if (is_observed) span_begin(&span, "%s a resident array", action);
  pass->watch->gpu = gpu;
  if (gpu != NULL) usage_add_copy(direction, pass->size);
  CUresult result = run_pass(pass, uploads ? upload_chunks : download_chunks, gpu);
  if (is_observed) profile_copy(&span, direction, pass->size);
  /* Even in other blocks: there the host may have written the bytes that it had. */
  if (pass->has_results && pass->watch->is_changed) pass->watch->is_overrun = true;
  return driver_check(result, action, "a resident array");
}

/* From here on, static functions are called with the watch's lock held. */

static void compare_if_unchecked(SpanWatch *watch) {
  if (!atomic_exchange(&watch->is_unchecked, false) || !watch->is_on) return;
  Pass pass = {.watch = watch, .size = watch->size};
  if (ring_threads(watch->size) > 1) run_pass(&pass, compare_chunks, watch->gpu);
  compare_chunks(NULL, &pass); /* all of it if it is small, or what a failing driver left */
  if (watch->is_changed) watch->was_missed = true;
}

/* Each error is reported once. */
static HybStatus report(SpanWatch *watch) {
  bool is_overrun = atomic_exchange(&watch->is_overrun, false);
  bool was_missed = watch->was_missed;
  watch->was_missed = false;
  if (!is_overrun && !was_missed) return HYB_OK;
  return FAIL(HYB_ERROR_STALE_SPAN,
              "a resident array of %" PRId64 " bytes was written through a span that was taken before one of its "
              "launches. %s Call AsSpan() again after each launch",
              watch->size,
              is_overrun ? "A kernel has written to it too, and its results may have replaced the write."
                         : "The array holds the write, but a launch may not have seen it.");
}

static void turn_off(SpanWatch *watch) {
  /* A program that has written through an old span will do so again. */
  if (watch->is_changed) watch->eager_size = watch->size;
  watch->is_on = watch->is_changed = watch->is_unchecked = watch->is_overrun = watch->was_missed = false;
}

HybStatus span_watch_upload(SpanWatch *watch, Device *gpu, void *device) {
  system_lock(&watch->lock);
  turn_off(watch);
  HybStatus status = copy(&(Pass){.watch = watch, .device = device, .size = watch->size}, gpu, HYB_BUFFER_UPLOAD);
  watch->is_on = status == HYB_OK;
  watch->due = 0;
  if (watch->uploads++ < EAGER_UPLOADS && watch->eager_size == 0) watch->eager_size = BLOCK_BYTES;
  system_unlock(&watch->lock);
  return status;
}

HybStatus span_watch_download(SpanWatch *watch, Device *gpu, void *device, bool *host_is_newer) {
  system_lock(&watch->lock);
  HybStatus status = copy(&(Pass){.watch = watch, .device = device, .size = watch->size}, gpu, HYB_BUFFER_DOWNLOAD);
  if (status == HYB_OK) {
    *host_is_newer = watch->is_changed;
    if (atomic_exchange(&watch->is_unchecked, false) && *host_is_newer) watch->was_missed = true;
    status = report(watch);
    watch->is_on = true;
    if (*host_is_newer) turn_off(watch);
  }
  system_unlock(&watch->lock);
  return status;
}

bool span_watch_admits_launch(SpanWatch *watch) {
  if (!watch->is_on) return true;
  if (host_differs(watch, 0)) {
    /* Perhaps only because another thread is copying. */
    system_lock(&watch->lock);
    if (watch->is_on && host_differs(watch, 0)) watch->is_changed = true;
    system_unlock(&watch->lock);
  }
  if (watch->is_changed) return false;
  if (watch->size <= BLOCK_BYTES || watch->is_unchecked) return true;
  system_lock(&list_lock);
  watch->is_unchecked = has_unchecked = true;
  if (watch->link == NULL) {
    watch->next = unchecked;
    if (unchecked != NULL) unchecked->link = &watch->next;
    watch->link = &unchecked;
    unchecked = watch;
  }
  system_unlock(&list_lock);
  return true;
}

/* A write of the bytes that the host's side holds already cannot be found, and a loop that clears its counters
 * through one span makes just that write. So the first results after an upload replace the first block at once. */
void span_watch_after_launch(SpanWatch *watch, Device *gpu, void *device) {
  if (watch->eager_size == 0 || !watch->is_on) return;
  system_lock(&watch->lock);
  int64_t size = atomic_exchange(&watch->eager_size, 0);
  if (size > watch->size) size = watch->size;
  if (watch->is_on) copy(&(Pass){.watch = watch, .device = device, .size = size}, gpu, HYB_BUFFER_DOWNLOAD);
  system_unlock(&watch->lock);
}

HybStatus span_watch_stop(SpanWatch *watch) {
  if (!watch->is_on) return HYB_OK;
  system_lock(&watch->lock);
  compare_if_unchecked(watch);
  HybStatus status = report(watch);
  turn_off(watch);
  system_unlock(&watch->lock);
  return status;
}

void span_watch_forget(SpanWatch *watch) {
  system_lock(&watch->lock);
  turn_off(watch);
  system_unlock(&watch->lock);
}

static HybStatus check_now(SpanWatch *watch) {
  system_lock(&watch->lock);
  double start = system_milliseconds();
  compare_if_unchecked(watch);
  double end = system_milliseconds();
  watch->due = watch->size <= ALWAYS_CHECKED_BYTES ? 0 : end + REST_FACTOR * (end - start);
  HybStatus status = report(watch);
  system_unlock(&watch->lock);
  return status;
}

HybStatus hyb_resident_check_spans(int32_t checks_all) {
  if (!has_unchecked) return HYB_OK;
  HybStatus status = HYB_OK;
  double now = system_milliseconds();
  system_lock(&list_lock);
  for (SpanWatch *watch = unchecked; watch != NULL && status == HYB_OK; watch = watch->next) {
    if (watch->is_unchecked && (checks_all || watch->due <= now)) status = check_now(watch);
    if (!watch->is_unchecked) unlist(watch);
  }
  system_unlock(&list_lock);
  return status;
}
