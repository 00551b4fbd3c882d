/* faults.c: a kernel's fault in words, as the exception that .NET would have thrown. A message is a cause and a place:
 *
 *   Index 7 is outside the bounds of length 2. At Blur.cs(18,21) in Blur.Run, block (2, 0, 0), thread (5, 0, 0). */
#include "hosts/type_names.h"
#include "support/report.h"

#include <hybridizer/hosts.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

static const char *exception_of(HybFaultKind kind) {
  switch (kind) {
  case HYB_FAULT_INDEX: return "IndexOutOfRangeException";
  case HYB_FAULT_SLICE: return "ArgumentOutOfRangeException";
  case HYB_FAULT_NULL: return "NullReferenceException";
  case HYB_FAULT_DIVIDE: return "DivideByZeroException";
  case HYB_FAULT_OVERFLOW: return "OverflowException";
  case HYB_FAULT_CAST: return "InvalidCastException";
  case HYB_FAULT_ARRAY_TYPE: return "ArrayTypeMismatchException";
  case HYB_FAULT_HEAP: return "OutOfMemoryException";
  case HYB_FAULT_STACK: return "InsufficientExecutionStackException";
  case HYB_FAULT_UNKNOWN_TYPE:
  case HYB_FAULT_NEEDS_BLOCKS:
  case HYB_FAULT_POLLING: return "NotSupportedException";
  case HYB_FAULT_STOPPED: return "OperationCanceledException";
  default: return "InvalidOperationException";
  }
}

const char *hyb_fault_exception(const HybSatellite *satellite, const HybFault *fault) {
  const HybManifest *manifest = hyb_satellite_manifest(satellite);
  report_clear();
  if (fault->kind == HYB_FAULT_THROW)
    report_type_name(manifest, manifest->exceptions[fault->values[0]].type);
  else
    report_more("System.%s", exception_of(fault->kind));
  return hyb_last_message();
}

static void add_cast(const HybManifest *manifest, const HybFault *fault, const HybDotnetFault *dotnet) {
  if (dotnet != NULL && dotnet->unlisted_type != NULL)
    report_more("%s", dotnet->unlisted_type);
  else
    report_type_name(manifest, fault->values[0]);
  report_more(" cannot be cast to ");
  report_type_name(manifest, fault->values[1]);
}

static void add_thrown(const HybManifest *manifest, const HybException *exception) {
  if (exception->message != NULL && *exception->message != '\0') {
    report_more("%s", exception->message);
    return;
  }
  report_more("The kernel threw ");
  report_type_name(manifest, exception->type);
}

static void add_bounds(int64_t limit) {
  int64_t unit = INT64_C(1) << HYB_FAULT_DIMENSION_SHIFT;
  report_more("the bounds of length %" PRId64, limit % unit);
  if (limit >= unit) report_more(" in dimension %" PRId64, limit / unit - 1);
}

/* Without the full stop. Only advice that names the host's own interface differs between hosts. */
static void add_cause(const HybManifest *manifest, const HybFault *fault, const HybDotnetFault *dotnet) {
  int64_t first = fault->values[0], second = fault->values[1];
  switch (fault->kind) {
  case HYB_FAULT_INDEX:
    report_more("Index %" PRId64 " is outside ", first);
    add_bounds(second);
    break;
  case HYB_FAULT_SLICE:
    report_more("A slice cannot start or end at %" PRId64 ", given ", first);
    add_bounds(second);
    break;
  case HYB_FAULT_NULL: report_more("A null reference was used"); break;
  case HYB_FAULT_DIVIDE: report_more("An integer was divided by zero"); break;
  case HYB_FAULT_OVERFLOW: report_more("An arithmetic operation overflowed"); break;
  case HYB_FAULT_CAST: add_cast(manifest, fault, dotnet); break;
  case HYB_FAULT_ARRAY_TYPE: report_more("The array cannot hold an element of this type"); break;
  case HYB_FAULT_THROW: add_thrown(manifest, &manifest->exceptions[first]); break;
  case HYB_FAULT_SHARED_MEMORY:
    report_more("The kernel needs at least %" PRId64 " bytes of shared memory, but the launch gave %" PRId64
                ". Give more with %s",
                first, second, dotnet != NULL ? "SetDistrib or Bind" : "shared_bytes");
    break;
  case HYB_FAULT_HEAP: report_more("A thread's heap has no room for %" PRId64 " more bytes", first); break;
  case HYB_FAULT_STACK: report_more("The recursion is too deep for a thread's stack"); break;
  case HYB_FAULT_UNKNOWN_TYPE:
    report_more("The kernel needs the class of an object, but the build did not see that class");
    break;
  case HYB_FAULT_NEEDS_BLOCKS:
    report_more(
        "The kernel came to a thread index that it might have avoided, and this launch cannot start again on "
        "every thread. Read threadIdx.x at the start of the entry point, so that it always runs on every thread");
    break;
  case HYB_FAULT_GRID_SYNC:
    report_more("The kernel waits for the whole grid, %s",
                dotnet != NULL ? "so call SetGridSync(true) before launching it" : "which needs a .NET host");
    break;
  case HYB_FAULT_POLLING:
    report_more("The kernel polls its own copy of the host's data, so it cannot see a store that the host makes while "
                "it runs. Do the work in several launches and test the flag between them, or read it once, ahead of "
                "the loop%s",
                dotnet != NULL ? "" : ", or pass a pointer to mapped memory");
    break;
  case HYB_FAULT_HAZARD: report_more("%s", hyb_hazard_text(fault)); break;
  case HYB_FAULT_TRAP:
    report_more("%s", first == 0 ? "The kernel called __trap" : "The kernel used a surface, and only a GPU has those");
    break;
  default: report_more("The kernel stopped with fault %d", fault->kind);
  }
}

static void add_place(const HybManifest *manifest, const HybFault *fault) {
  bool has_position = fault->position >= 0 && fault->position < manifest->position_count;
  const HybPosition *position = has_position ? &manifest->positions[fault->position] : NULL;
  if (position == NULL)
    report_more(" In ");
  else if (*position->file == '\0')
    report_more(" In %s, ", position->method);
  else
    report_more(" At %s(%d,%d) in %s, ", position->file, position->line, position->column, position->method);
  report_more("block (%d, %d, %d), thread (%d, %d, %d).", fault->block[0], fault->block[1], fault->block[2],
              fault->thread[0], fault->thread[1], fault->thread[2]);
}

const char *hyb_fault_message(const HybSatellite *satellite, const HybFault *fault, const HybDotnetFault *dotnet) {
  const HybManifest *manifest = hyb_satellite_manifest(satellite);
  const char *message = hyb_last_message();
  bool has_own_cause = dotnet != NULL && dotnet->has_own_cause;
  report_clear();
  if (!has_own_cause) add_cause(manifest, fault, dotnet);
  int32_t last = has_own_cause ? dotnet->last_character : (unsigned char)message[strlen(message) - 1];
  if (last != '.' && last != '!' && last != '?') report_more(".");
  /* A hazard's text names its own lines and threads, and a trap has no position. */
  if (fault->kind != HYB_FAULT_HAZARD && fault->kind != HYB_FAULT_TRAP) add_place(manifest, fault);
  return message;
}
