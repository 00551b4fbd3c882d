#include "support/report.h"

#include "support/settings.h"

#include <stdarg.h>
#include <stdatomic.h>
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

static _Atomic(HybLogHandler) log_handler;

void hyb_set_log_handler(HybLogHandler handler) {
  log_handler = handler;
}

void hyb_forget_log_handler(HybLogHandler handler) {
  atomic_compare_exchange_strong(&log_handler, &handler, NULL);
}

/* One write per line, so that the lines of several threads do not mix. */
__attribute__((format(printf, 2, 0))) static void write_line(HybLogLevel level, const char *format, va_list arguments) {
  char line[MESSAGE_BYTES];
  (void)vsnprintf(line, sizeof line, format, arguments);
  HybLogHandler handler = log_handler;
  if (handler != NULL)
    handler((int32_t)level, line);
  else
    (void)fprintf(stderr, "hybridizer: %s\n", line);
}

void report_step(const char *format, ...) {
  if (!settings()->verbose) return;
  va_list arguments;
  va_start(arguments, format);
  write_line(HYB_LOG_DEBUG, format, arguments);
  va_end(arguments);
}

void report_notice(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(HYB_LOG_WARNING, format, arguments);
  va_end(arguments);
}

HybStatus settings_check(void) {
  return settings()->complaint[0] == '\0' ? HYB_OK : FAIL(HYB_ERROR_ARGUMENT, "%s", settings()->complaint);
}
