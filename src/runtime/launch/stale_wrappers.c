#include "launch/stale_wrappers.h"

#include "launch/dotnet.h"

/* As in WrapperCheck.cs. A kernel is current only for now in a process that Hot Reload can edit. */
typedef enum { STALE, CURRENT_FOR_NOW, CURRENT_FOR_GOOD } Verdict;
typedef Verdict (*Check)(HybSatellite *satellite, const char *path, int32_t entry_point);

enum { REMEMBERED_COUNT = 256 };

static Check check;
/* One that loses its place to another is only asked about again. */
static _Atomic(const HybEntryPoint *) current[REMEMBERED_COUNT];

static void find_check(void) {
  check = (Check)dotnet_find_function("WrapperCheck", "Check");
}

bool wrapper_is_stale(HybSatellite *satellite, int32_t entry_point) {
  const HybEntryPoint *entry = &satellite->manifest->entry_points[entry_point];
  size_t place = (uintptr_t)entry / sizeof *entry % REMEMBERED_COUNT;
  if (current[place] == entry) return false;
  static Once once = ONCE_INITIALIZER;
  system_once(&once, find_check);
  Verdict verdict = check != NULL ? check(satellite, satellite->path, entry_point) : CURRENT_FOR_GOOD;
  if (verdict == CURRENT_FOR_GOOD) current[place] = entry;
  return verdict == STALE;
}
