/* diagnostic_table.h: every diagnostic. Messages, `hyb explain` and docs/diagnostics.md all come from here.
 * A code is public: it is never reused or renumbered. */
#ifndef HYBRIDIZER_DIAGNOSTIC_TABLE_H
#define HYBRIDIZER_DIAGNOSTIC_TABLE_H

#include <stdbool.h>

typedef enum {
  DIAGNOSTIC_USAGE,
  DIAGNOSTIC_FILE,
  DIAGNOSTIC_BAD_ASSEMBLY,
  DIAGNOSTIC_NO_SYMBOLS,
  DIAGNOSTIC_NO_ENTRY_POINT,
  DIAGNOSTIC_LIMIT,
  DIAGNOSTIC_UNRESOLVED,
  DIAGNOSTIC_INTERNAL,
  DIAGNOSTIC_BUILTINS,
  DIAGNOSTIC_MISSING_DOTNET,
  DIAGNOSTIC_LOCK,
  DIAGNOSTIC_THREADING,
  DIAGNOSTIC_REFLECTION,
  DIAGNOSTIC_INPUT_OUTPUT,
  DIAGNOSTIC_NO_BODY,
  DIAGNOSTIC_LIBRARY,
  DIAGNOSTIC_CONSTRUCT,
  DIAGNOSTIC_DELEGATE,
  DIAGNOSTIC_IGNORED,
  DIAGNOSTIC_PARTIAL,
  DIAGNOSTIC_LAYOUT,
  DIAGNOSTIC_SIGNATURE,
  DIAGNOSTIC_NO_INSTANCE,
  DIAGNOSTIC_HIDDEN_LOOP,
  DIAGNOSTIC_SEQUENTIAL_LOOP,
  DIAGNOSTIC_WRITES_IN,
  DIAGNOSTIC_READS_OUT,
  DIAGNOSTIC_RUNS_ONCE,
  DIAGNOSTIC_BLOCK_LOOP,

  /* HYB03xx: likely bugs, and hints. */
  DIAGNOSTIC_SPLIT_BARRIER,
  DIAGNOSTIC_UNWRITTEN_OUT,
  DIAGNOSTIC_NATIVE_LAYOUT,
  DIAGNOSTIC_STRIDE,
  DIAGNOSTIC_DOUBLES,
  DIAGNOSTIC_HOST_AGGREGATE,
  DIAGNOSTIC_RACE,

  /* HYB04xx: how loops were tuned. */
  DIAGNOSTIC_TUNED,
  DIAGNOSTIC_NOT_TUNED,

  /* HYB05xx: the SIMD flavors. */
  DIAGNOSTIC_NOT_VECTORISED,
  DIAGNOSTIC_VECTORISED,

  /* HYB06xx: tracing. */
  DIAGNOSTIC_UNTRACED_LOOP,

  DIAGNOSTIC_COUNT
} DiagnosticCode;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
  const char *code;
  Severity severity;
  const char *title;
  const char *help; /* the way out, printed with the message */
  const char *explanation;
} DiagnosticInfo;

extern const DiagnosticInfo diagnostic_table[];
extern const int diagnostic_table_count;
extern const char *const severity_names[];

#endif
