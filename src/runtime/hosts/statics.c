#include "hosts/statics.h"

#include "gpu/device.h"
#include "hosts/survivors.h"
#include "satellites/satellite.h"
#include "support/report.h"
#include "system/random.h"
#include "system/system.h"

#include <string.h>
#include <time.h>

/* As DateTime counts. */
#define TICKS_PER_SECOND INT64_C(10000000)
#define UNIX_EPOCH_TICKS INT64_C(621355968000000000)

enum { NO_DEVICE = -1 };

/* The statics on one device. The block in the image keeps its first values, for the kernels that see no others. */
typedef struct Placement {
  HybResident *image;
  void *address;
  uint8_t block[];
} Placement;

struct Statics {
  HybSatellite *satellite;
  StaticValuesHeader header;
  const int64_t *uses, *links;
  const FreshStatic *fresh;
  const StaticRoot *roots;
  const uint8_t *image;
  _Atomic(Placement *) placements[MOST_DEVICES];
  Lock lock;
  Condition turn;
  int32_t readers, writers; /* those that wait count as writers */
  bool is_being_written;
  /* These belong to whoever has the turn. */
  int32_t home; /* the device on which a kernel has written */
  bool is_lost;
  Survivors survivors;
};

/* Null if there are none. */
static const StaticValuesHeader *find_values(const HybSatellite *satellite) {
  if (satellite->library.handle != NULL) return system_find_data(satellite->library.handle, STATIC_VALUES_SYMBOL);
  uint64_t image_size = satellite->manifest->image.size, size = 0;
  const uint8_t *end = (const uint8_t *)satellite->image + image_size;
  if (image_size >= sizeof size) memcpy(&size, end - sizeof size, sizeof size);
  bool is_there = size >= sizeof(StaticValuesHeader) && size <= image_size &&
                  memcmp(end - size, STATIC_VALUES_MAGIC, strlen(STATIC_VALUES_MAGIC)) == 0;
  return is_there ? (const StaticValuesHeader *)(end - size) : NULL;
}

HybStatus statics_open(HybSatellite *satellite, Statics **statics) {
  const StaticValuesHeader *header = find_values(satellite);
  if (header == NULL) return HYB_OK;
  Statics *opened = *statics = malloc(sizeof *opened);
  if (opened == NULL) return FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", satellite->path);
  *opened = (Statics){.satellite = satellite,
                      .header = *header,
                      .uses = (const int64_t *)(header + 1),
                      .lock = LOCK_INITIALIZER,
                      .turn = CONDITION_INITIALIZER,
                      .home = NO_DEVICE};
  opened->fresh = (const FreshStatic *)(opened->uses + satellite->manifest->entry_point_count);
  opened->roots = (const StaticRoot *)(opened->fresh + header->fresh_count);
  opened->links = (const int64_t *)(opened->roots + header->root_count);
  opened->image = (const uint8_t *)(opened->links + header->link_count);
  return HYB_OK;
}

static size_t block_size(const Statics *statics) {
  return (size_t)statics->satellite->manifest->statics_size;
}

static int32_t current_device(const Statics *statics) {
  return statics->satellite->is_cuda ? device_chosen() : 0;
}

static HybStatus lack_memory(void) {
  return FAIL(HYB_ERROR_MEMORY, "out of host memory for the statics");
}

static HybStatus fill(const Statics *statics, Placement *placement) {
  TRY(hyb_resident_create(statics->header.image_size, &placement->image));
  TRY(hyb_resident_write_host(placement->image, false));
  TRY(hyb_resident_address(placement->image, statics->satellite, &placement->address));
  uint8_t *image = memcpy(placement->image->host, statics->image, (size_t)statics->header.image_size);
  for (int64_t i = 0; i < statics->header.link_count; i++)
    *(uintptr_t *)(image + statics->links[i]) += (uintptr_t)placement->address;
  memcpy(placement->block, image, block_size(statics));
  return HYB_OK;
}

/* The caller holds the lock. */
static HybStatus place(Statics *statics, int32_t device) {
  if (statics->placements[device] != NULL) return HYB_OK;
  Placement *placement = calloc(1, sizeof *placement + block_size(statics));
  if (placement == NULL) return lack_memory();
  HybStatus status = fill(statics, placement);
  if (status == HYB_OK) {
    statics->placements[device] = placement;
  } else {
    hyb_resident_destroy(placement->image);
    free(placement);
  }
  return status;
}

static void take_turn(Statics *statics, bool writes) {
  system_lock(&statics->lock);
  statics->writers += writes;
  while (writes ? statics->is_being_written || statics->readers > 0 : statics->writers > 0)
    system_wait(&statics->turn, &statics->lock);
  statics->readers += !writes;
  statics->is_being_written = writes;
  system_unlock(&statics->lock);
}

static void end_turn(Statics *statics, bool writes) {
  system_lock(&statics->lock);
  statics->writers -= writes;
  statics->readers -= !writes;
  statics->is_being_written = false;
  system_wake_all(&statics->turn);
  system_unlock(&statics->lock);
}

static void read_clocks(int64_t frequency, uint8_t *place) {
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  double milliseconds = system_milliseconds();
  const int64_t times[] = {(int64_t)(milliseconds / 1e3 * (double)frequency),
                           UNIX_EPOCH_TICKS + now.tv_sec * TICKS_PER_SECOND + now.tv_nsec / 100, (int64_t)milliseconds};
  memcpy(place, times, sizeof times);
}

static HybStatus refresh(const Statics *statics, uint8_t *block) {
  for (const FreshStatic *fresh = statics->fresh; fresh < statics->fresh + statics->header.fresh_count; fresh++) {
    uint8_t *place = block + fresh->offset;
    if (fresh->kind == FRESH_ZEROS) memset(place, 0, (size_t)fresh->operand);
    if (fresh->kind == FRESH_TIMES) read_clocks(fresh->operand, place);
    if (fresh->kind == FRESH_PROCESSORS) *(int32_t *)place = system_processor_count();
    if (fresh->kind == FRESH_RANDOM && !system_random_bytes(place, (size_t)fresh->operand))
      return FAIL(HYB_ERROR_LOAD, "the system gives no random bytes");
  }
  return HYB_OK;
}

static HybStatus check_home(Statics *statics, const HybEntryPoint *entry, bool writes) {
  int32_t device = current_device(statics);
  if (statics->is_lost)
    return FAIL(HYB_ERROR_MEMORY, "cannot launch %s: an earlier failure has lost the values of its statics",
                entry->name);
  if (statics->home != NO_DEVICE && statics->home != device)
    return FAIL(HYB_ERROR_ARGUMENT, "cannot launch %s on GPU %d: it uses statics that kernels have changed on GPU %d",
                entry->name, device, statics->home);
  if (writes) statics->home = device;
  return HYB_OK;
}

/* With a buffer of the host's, the launch also waits for its kernel, as the end of a turn needs. */
static HybStatus lend_block(HybLaunch *launch, StaticsLoan *loan) {
  const Statics *statics = loan->statics;
  size_t size = block_size(statics);
  loan->block = malloc(size);
  if (loan->block == NULL) return lack_memory();
  memcpy(loan->block, loan->use & STATICS_MAY_CHANGE ? loan->placement->block : loan->placement->image->host, size);
  int32_t way_back = loan->use & STATICS_ARE_WRITTEN ? HYB_BUFFER_WRITTEN | HYB_BUFFER_DOWNLOAD : 0;
  launch->statics_buffer = launch->buffer_count;
  launch->buffers[launch->buffer_count++] = (HybBuffer){
      .host = loan->block, .size = (int64_t)size, .flags = HYB_BUFFER_UPLOAD | HYB_BUFFER_PRIVATE | way_back};
  return loan->use & STATICS_ARE_FRESH ? refresh(statics, loan->block) : HYB_OK;
}

/* The names of the others start with a dot, and come last. */
static HybStatus require_no_fields(const HybLaunch *launch) {
  const HybManifest *manifest = launch->satellite->manifest;
  const HybEntryPoint *entry = &manifest->entry_points[launch->entry_point];
  if (entry->static_count == 0 || manifest->statics[entry->statics[0].field].name[0] == '.') return HYB_OK;
  return FAIL(HYB_ERROR_STALE, "%s lacks the values of the statics of %s; rebuild it", launch->satellite->path,
              entry->name);
}

HybStatus statics_lend(Statics *statics, HybLaunch *launch, StaticsLoan *loan) {
  *loan = (StaticsLoan){.statics = statics, .use = statics != NULL ? statics->uses[launch->entry_point] : 0};
  if (statics == NULL || loan->use == 0) return require_no_fields(launch);
  bool writes = loan->use & STATICS_ARE_WRITTEN, may_change = loan->use & STATICS_MAY_CHANGE;
  if (may_change) {
    take_turn(statics, writes);
    TRY(check_home(statics, &statics->satellite->manifest->entry_points[launch->entry_point], writes));
  }
  int32_t device = current_device(statics);
  if (statics->placements[device] == NULL) {
    system_lock(&statics->lock);
    HybStatus status = place(statics, device);
    system_unlock(&statics->lock);
    TRY(status);
  }
  loan->placement = statics->placements[device];
  int32_t flags = writes ? HYB_BUFFER_WRITTEN : 0;
  launch->statics_buffer = launch->buffer_count;
  launch->buffers[launch->buffer_count++] = (HybBuffer){.resident = loan->placement->image, .flags = flags};
  if (may_change && statics->survivors.buffer != NULL)
    launch->buffers[launch->buffer_count++] = (HybBuffer){.resident = statics->survivors.buffer, .flags = flags};
  return loan->use == STATICS_ARE_USED ? HYB_OK : lend_block(launch, loan);
}

void statics_add_regions(const StaticsLoan *loan, KernelMemory *memory) {
  if (!(loan->use & STATICS_ARE_WRITTEN)) return;
  const Survivors *survivors = &loan->statics->survivors;
  kernel_memory_add(memory, REGION_BLOCK, loan->block, (int64_t)block_size(loan->statics));
  kernel_memory_add(memory, REGION_IMAGE, loan->placement->address, loan->placement->image->size);
  if (survivors->buffer != NULL)
    kernel_memory_add(memory, REGION_SURVIVORS, survivors->address, survivors->buffer->size);
}

/* Otherwise every reference in the statics leads to something that was there before. */
static bool may_add_references(const HybLaunch *launch) {
  const HybManifest *manifest = launch->satellite->manifest;
  const HybEntryPoint *entry = &manifest->entry_points[launch->entry_point];
  for (int32_t i = 0; i < entry->parameter_count; i++)
    if (manifest->types[entry->parameters[i].type].kind == HYB_TYPE_ARRAY) return true;
  return launch->heap != NULL && (launch->heap->blocks != NULL || launch->heap->size > 0);
}

HybStatus statics_keep(const StaticsLoan *loan, const HybLaunch *launch, KernelMemory *memory, const char **refusal) {
  if (!(loan->use & STATICS_ARE_WRITTEN)) return kernel_memory_close(memory);
  Statics *statics = loan->statics;
  Roots roots = {statics->roots, statics->header.root_count, (uintptr_t)loan->block,
                 (uintptr_t)loan->placement->address};
  if (may_add_references(launch)) *refusal = survivors_collect(&statics->survivors, launch, roots, memory);
  memcpy(loan->placement->block, loan->block, block_size(statics));
  HybStatus status = kernel_memory_close(memory);
  statics->is_lost = status != HYB_OK;
  return status;
}

void statics_return(const StaticsLoan *loan) {
  free(loan->block);
  if (loan->use & STATICS_MAY_CHANGE) end_turn(loan->statics, loan->use & STATICS_ARE_WRITTEN);
}
