/* message.c: why this thread's last call failed. */
#include "internal.h"

#include <stdarg.h>
#include <stdio.h>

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
