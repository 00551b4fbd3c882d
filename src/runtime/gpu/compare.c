#include "gpu/compare.h"

#include "support/report.h"

/* A bit for each byte of the 64-bit register `now` that differs from `old`, left in `old`: as in changes.c. */
#define DIFFERING_BYTES(now, old)                                                                                      \
  "  xor.b64 " old ", " old ", " now ";\n"                                                                             \
  "  and.b64 sum, " old ", 0x7F7F7F7F7F7F7F7F;\n"                                                                      \
  "  add.u64 sum, sum, 0x7F7F7F7F7F7F7F7F;\n"                                                                          \
  "  or.b64 sum, sum, " old ";\n"                                                                                      \
  "  and.b64 sum, sum, 0x8080808080808080;\n"                                                                          \
  "  mul.lo.u64 sum, sum, 0x0002040810204081;\n"                                                                       \
  "  shr.u64 " old ", sum, 56;\n"

/* PTX, which the driver translates for any GPU, so the runtime needs no toolkit. A block takes a tile, and each of
 * `count` threads 16 bytes. A warp sends all its bytes or none, since the bus is slow with small writes. */
// clang-format off
static const char kernel[] =
    ".version 6.0\n"
    ".target sm_70\n"
    ".address_size 64\n"
    ".visible .entry hybridizer_compare(.param .u64 now, .param .u64 snapshot, .param .u64 bytes, .param .u64 masks,\n"
    "                                   .param .u64 flags, .param .u32 count) {\n"
    "  .reg .pred exists, changed, in_warp, in_tile, is_first;\n"
    "  .reg .b32 tile, rank, index, limit, flag;\n"
    "  .reg .b64 place, low, high, old_low, old_high, sum, mask;\n"
    "  mov.u32 tile, %ctaid.x;\n"
    "  mov.u32 rank, %tid.x;\n"
    "  mad.lo.u32 index, tile, 256, rank;\n"
    "  ld.param.u32 limit, [count];\n"
    "  setp.lt.u32 exists, index, limit;\n"
    "  mov.u64 mask, 0;\n"
    "  @!exists bra compared;\n"
    "  ld.param.u64 place, [now];\n"
    "  mad.wide.u32 place, index, 16, place;\n"
    "  ld.v2.u64 {low, high}, [place];\n"
    "  ld.param.u64 place, [snapshot];\n"
    "  mad.wide.u32 place, index, 16, place;\n"
    "  ld.v2.u64 {old_low, old_high}, [place];\n"
    DIFFERING_BYTES("low", "old_low")
    DIFFERING_BYTES("high", "old_high")
    "  mad.lo.u64 mask, old_high, 256, old_low;\n"
    "compared:\n"
    "  setp.ne.u64 changed, mask, 0;\n"
    "  vote.sync.any.pred in_warp, changed, 0xFFFFFFFF;\n"
    "  barrier.red.or.pred in_tile, 0, changed;\n"
    "  ld.param.u64 place, [bytes];\n"
    "  mad.wide.u32 place, index, 16, place;\n"
    "  and.pred in_warp, in_warp, exists;\n"
    "  @in_warp st.v2.u64 [place], {low, high};\n"
    "  ld.param.u64 place, [masks];\n"
    "  mad.wide.u32 place, index, 2, place;\n"
    "  @in_tile st.u16 [place], mask;\n"
    "  ld.param.u64 place, [flags];\n"
    "  mad.wide.u32 place, tile, 1, place;\n"
    "  selp.u32 flag, 1, 0, in_tile;\n"
    "  setp.eq.u32 is_first, rank, 0;\n"
    "  @is_first st.u8 [place], flag;\n"
    "  ret;\n"
    "}\n";
// clang-format on

static CUresult load(Comparer *comparer) {
  CUmodule module = NULL;
  CUfunction function = NULL;
  TRY(driver.cuModuleLoadData(&module, kernel));
  CUresult result = driver.cuModuleGetFunction(&function, module, "hybridizer_compare");
  if (result == CUDA_SUCCESS)
    comparer->function = function;
  else
    driver.cuModuleUnload(module);
  return result;
}

bool compare_load(Comparer *comparer) {
  if (comparer->function != NULL) return true;
  system_lock(&comparer->lock);
  CUresult result = comparer->function == NULL && !comparer->is_refused ? load(comparer) : CUDA_SUCCESS;
  if (result != CUDA_SUCCESS) report_step("comparing on the host, since the driver gave CUDA error %u", result);
  comparer->is_refused |= result != CUDA_SUCCESS && result != CUDA_ERROR_OUT_OF_MEMORY;
  system_unlock(&comparer->lock);
  return comparer->function != NULL;
}

typedef struct {
  int64_t tiles;
  int64_t masks, flags; /* offsets; the bytes come first */
} Layout;

static Layout layout_of(const Stretch *compared) {
  int64_t tiles = (compared->size + COMPARE_TILE_BYTES - 1) / COMPARE_TILE_BYTES;
  int64_t bytes = tiles * COMPARE_TILE_BYTES;
  return (Layout){tiles, bytes, bytes + bytes / 8};
}

/* With unified addressing, a GPU sees the pinned memory of its context where the host does. */
CUresult compare_start(const Comparer *comparer, const Stretch *compared, uint8_t *report, CUstream stream) {
  Layout layout = layout_of(compared);
  uint8_t *addresses[] = {compared->device, compared->snapshot, report, report + layout.masks, report + layout.flags};
  uint32_t count = (uint32_t)((compared->size + COMPARE_THREAD_BYTES - 1) / COMPARE_THREAD_BYTES);
  void *parameters[] = {(void *)&addresses[0], (void *)&addresses[1], (void *)&addresses[2],
                        (void *)&addresses[3], (void *)&addresses[4], &count};
  return driver.cuLaunchKernel(comparer->function, (unsigned)layout.tiles, 1, 1, COMPARE_THREADS, 1, 1, 0, stream,
                               parameters, NULL);
}

void compare_store(const Stretch *compared, const uint8_t *report, const Stretch *part) {
  Layout layout = layout_of(compared);
  const uint64_t *masks = (const uint64_t *)(report + layout.masks);
  int64_t start = part->device - compared->device;
  int64_t end = start + part->size;
  for (int64_t from = start, to = 0; from < end; from = to) {
    const uint8_t *flags = report + layout.flags;
    uint8_t has_changed = flags[from / COMPARE_TILE_BYTES];
    to = from / COMPARE_TILE_BYTES * COMPARE_TILE_BYTES;
    while (to < end && flags[to / COMPARE_TILE_BYTES] == has_changed) to += COMPARE_TILE_BYTES;
    if (has_changed)
      changes_store(part->host + (from - start), report + from, masks + from / CHANGES_LINE_BYTES,
                    (to < end ? to : end) - from, part->hints);
  }
}
