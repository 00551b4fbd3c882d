#include "support/report.h"

#include "support/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for two paths. */
enum { MESSAGE_BYTES = 10240 };

static _Thread_local char message[MESSAGE_BYTES];

const char *hyb_last_message(void) {
  return message;
}

void report_message(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
}

void report_clear(void) {
  message[0] = '\0';
}

void report_more(const char *format, ...) {
  size_t length = strlen(message);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message + length, sizeof message - length, format, arguments);
  va_end(arguments);
}

void report_step(const char *format, ...) {
  if (!settings()->verbose) return;
  /* One write per line, so that the lines of several threads do not mix. */
  char line[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "hybridizer: %s\n", line);
}

HybStatus settings_check(void) {
  return settings()->complaint[0] == '\0' ? HYB_OK : FAIL(HYB_ERROR_ARGUMENT, "%s", settings()->complaint);
}
