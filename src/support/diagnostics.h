/* diagnostics.h: messages in the format that MSBuild and editors read. */
#ifndef HYBRIDIZER_DIAGNOSTICS_H
#define HYBRIDIZER_DIAGNOSTICS_H

#include "support/diagnostic_table.h"
#include "support/map.h"
#include "support/text.h"

/* A place in the user's code. Without a PDB the line is 0 and the file is the assembly. */
typedef struct {
  const char *file;
  const char *method;
  int line, column;
} Position;

typedef struct {
  Arena *arena;
  jmp_buf *stop;              /* where diagnostics_fail goes */
  const Position *working_on; /* blamed by diagnostics_fail when it has no file */
  const char *program_file;   /* code without lines in any other file gets errors only */
  bool is_muted;
  int error_count;
  bool is_silenced[DIAGNOSTIC_COUNT], is_promoted[DIAGNOSTIC_COUNT]; /* silence wins, as in the C# compiler */
  Map printed; /* flavors and generic instances would repeat a message */
} Diagnostics;

const char *position_text(Arena *arena, const Position *position);

/* `codes` is a list such as "HYB0206;HYB0207". An unknown code, or an error to be silenced, is a usage error. */
void diagnostics_silence(Diagnostics *diagnostics, const char *codes);
/* Makes errors of warnings and notes. The code "all" stands for every warning. */
void diagnostics_promote(Diagnostics *diagnostics, const char *codes);

/* `notes` are whole, indented lines, or null. */
void diagnostics_report(Diagnostics *diagnostics, DiagnosticCode code, const Position *position, const char *message,
                        const char *notes);
/* Reports an error after which nothing can go on. `file` may be null. */
_Noreturn void diagnostics_fail(Diagnostics *diagnostics, DiagnosticCode code, const char *file, const char *pattern,
                                ...) PRINTF_LIKE(4);

#endif
