/* trace_file.h: the lines that KernelTrace printed, picked out of a program's output and ordered by thread. */
#ifndef HYB_TRACE_FILE_H
#define HYB_TRACE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  int64_t thread;
  size_t number;     /* in the file, from 1 */
  const char *place; /* File.cs(12) */
  const char *message;
} TraceLine;

typedef struct {
  const char *path;
  TraceLine *lines; /* by thread, and for each as they were printed */
  size_t count, capacity;
  bool has_lost_output; /* a launch said that its log was full */
} TraceFile;

/* Keeps the lines in which the PCRE2 pattern finds a match, or all if it is null. Reports its own errors, and it is one
 * if the file has no trace at all. */
bool trace_file_read(TraceFile *file, const char *path, const char *filter);

#endif
