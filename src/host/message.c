/* message.c: why this thread's last call failed. A fault reads as the exception that .NET would throw. */
#include "internal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)HYBRIDIZER_ERROR_DEVICE == (int)HYB_ERROR_DEVICE, "the two kinds of status have the same numbers");

enum { MESSAGE_BYTES = 4096 };

static _Thread_local char message[MESSAGE_BYTES];

const char *hyb_host_message(void) {
  return message;
}

HybridizerStatus hyb_host_fail(HybridizerStatus status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return status;
}

HybridizerStatus hyb_host_check(HybStatus status) {
  if (status == HYB_OK) return HYBRIDIZER_OK;
  if (status == HYB_ERROR_HOST_POINTER) status = HYB_ERROR_ARGUMENT;
  return hyb_host_fail((HybridizerStatus)status, "%s", hyb_host_runtime()->last_message());
}

__attribute__((format(printf, 1, 2))) static void append(const char *format, ...) {
  size_t length = strlen(message);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message + length, sizeof message - length, format, arguments);
  va_end(arguments);
}

static void append_thrown(const HybManifest *manifest, const HybException *exception) {
  const char *type = manifest->types[exception->type].name;
  append("%.*s", (int)strcspn(type, ",["), type);
  if (exception->message) append(": %s", exception->message);
}

static void append_cause(const HybManifest *manifest, const HybFault *fault) {
  int64_t first = fault->values[0];
  int64_t second = fault->values[1];
  switch (fault->kind) {
  case HYB_FAULT_INDEX:
    append("System.IndexOutOfRangeException: index %" PRId64 " is outside the bounds of length %" PRId64, first,
           second);
    break;
  case HYB_FAULT_NULL: append("System.NullReferenceException: a null reference was used"); break;
  case HYB_FAULT_DIVIDE: append("System.DivideByZeroException: an integer was divided by zero"); break;
  case HYB_FAULT_OVERFLOW: append("System.OverflowException: an arithmetic operation overflowed"); break;
  case HYB_FAULT_CAST: append("System.InvalidCastException: the object has another type"); break;
  case HYB_FAULT_ARRAY_TYPE: append("System.ArrayTypeMismatchException: the array cannot hold this element"); break;
  case HYB_FAULT_NEEDS_BLOCKS:
    append("System.NotSupportedException: it came to a thread index, and cannot start again on every thread");
    break;
  case HYB_FAULT_POLLING:
    append("System.NotSupportedException: it polls its own copy of the host's data, which the host cannot change. Do "
           "the work in several launches, or pass a pointer to mapped memory");
    break;
  case HYB_FAULT_THROW: append_thrown(manifest, &manifest->exceptions[first]); break;
  case HYB_FAULT_SHARED_MEMORY:
    append("System.InvalidOperationException: the kernel needs at least %" PRId64
           " bytes of shared memory, but shared_bytes gave %" PRId64,
           first, second);
    break;
  case HYB_FAULT_HEAP:
    append("System.OutOfMemoryException: a thread's heap has no room for %" PRId64 " more bytes", first);
    break;
  case HYB_FAULT_STACK: append("System.InsufficientExecutionStackException: the recursion is too deep"); break;
  case HYB_FAULT_HAZARD: append("System.InvalidOperationException: %s", hyb_hazard_text(fault)); break;
  default: append("the kernel stopped with fault %d", fault->kind);
  }
}

HybridizerStatus hyb_host_fault(const HybManifest *manifest, const HybFault *fault) {
  bool has_position = fault->position >= 0 && fault->position < manifest->position_count;
  const HybPosition *position = has_position ? &manifest->positions[fault->position] : NULL;
  message[0] = '\0';
  if (position && *position->file) append("%s(%d,%d): ", position->file, position->line, position->column);
  append_cause(manifest, fault);
  append(" (in %s, block (%d, %d, %d), thread (%d, %d, %d))", position ? position->method : "a kernel", fault->block[0],
         fault->block[1], fault->block[2], fault->thread[0], fault->thread[1], fault->thread[2]);
  return HYBRIDIZER_FAULTED;
}
