/* logged_text.h: reads what kernels log, as KernelOutput.cs does for .NET, which also describes the encoding. */
#ifndef RUNTIME_LOGGED_TEXT_H
#define RUNTIME_LOGGED_TEXT_H

#include "hosts/growth.h"

#include <hybridizer/runtime.h>

typedef GROWING(uint16_t) Utf16;

typedef struct {
  int32_t type, size, format_length;
  bool is_item;
  const void *bytes, *format;
} LoggedValue;

/* Appends the text of a value. */
typedef struct {
  HybStatus (*spell)(void *context, const LoggedValue *value, Utf16 *text);
  void *context;
} Speller;

/* Makes room for `more` characters. */
HybStatus utf16_reserve(Utf16 *text, int64_t more);
/* In UTF-8, from malloc; null without memory. */
char *utf16_narrow(const Utf16 *text, size_t *size);

HybStatus logged_text_append(Speller speller, const int32_t *words, Utf16 *text);
/* The text of the record at that offset in the log. */
const int32_t *logged_text_of_record(const uint8_t *log, int64_t offset);
/* Writes the records of the console to stdout and stderr. */
HybStatus logged_text_print(Speller speller, const uint8_t *log, int64_t size);

#endif
