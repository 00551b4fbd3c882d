/* report.h: error messages, notices and the HYBRIDIZER_VERBOSE log. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include <hybridizer/hosting.h>

/* Returns from the calling function if `call` gives a HybStatus or CUresult other than success. */
#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    __typeof__(call) outcome = (call);                                                                                 \
    if (outcome != 0) return outcome;                                                                                  \
  } while (0)

/* These set, empty and extend this thread's message. What does not fit is cut off. */
__attribute__((format(printf, 1, 2))) void report_message(const char *format, ...);
void report_clear(void);
__attribute__((format(printf, 1, 2))) void report_more(const char *format, ...);

/* Sets this thread's message, and has the value `status`. */
#define FAIL(status, ...) (report_message(__VA_ARGS__), (HybStatus)(status))

__attribute__((format(printf, 1, 2))) void report_step(const char *format, ...);
__attribute__((format(printf, 1, 2))) void report_notice(const char *format, ...);

/* HYB_ERROR_ARGUMENT if an environment variable has a bad value. */
HybStatus settings_check(void);

#endif
