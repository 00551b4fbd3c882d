#include "hosts/logged_text.h"

#include "support/report.h"
#include "system/platform.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum {
  TAG_EMPTY,
  TAG_CHARACTERS,
  TAG_PAIR,
  TAG_VALUE,
  TAG_ALIGNED = 5,
  TAG_INVARIANT,
  TAG_TRACE_LINE,
  TAG_INVARIANT_VALUE,
  TAG_ITEM,
} Tag;

typedef enum { TO_OUT, TO_ERROR, TO_EXCEPTION, TO_OUT_LINE, TO_ERROR_LINE } Destination;

typedef struct {
  int32_t size, destination;
} Record;

enum { RECORD_ALIGNMENT = 8, NUMBER_BYTES = 32, PRINTED_AT_ONCE = 1 << 16 };

typedef struct {
  Speller speller;
  const int32_t *next;
} Reader;

static HybStatus read_text(Reader *reader, Utf16 *text);

static HybStatus lack_memory(void) {
  return FAIL(HYB_ERROR_MEMORY, "out of host memory for a kernel's text");
}

HybStatus utf16_reserve(Utf16 *text, int64_t more) {
  return RESERVE(*text, more + 1) ? HYB_OK : lack_memory();
}

static bool is_surrogate(uint32_t unit, uint32_t first) {
  return unit - first < 0x400;
}

char *utf16_narrow(const Utf16 *text, size_t *size) {
  char *bytes = malloc(3 * (size_t)text->count + 1), *end = bytes;
  if (bytes == NULL) return NULL;
  for (int64_t i = 0; i < text->count; i++) {
    uint32_t code = text->items[i], next = i + 1 < text->count ? text->items[i + 1] : 0;
    if (SYSTEM_IS_WINDOWS && code == '\r' && next == '\n') continue; /* the stream adds it again */
    if (is_surrogate(code, 0xD800) && is_surrogate(next, 0xDC00))
      code = 0x10000 + ((code - 0xD800) << 10) + (text->items[++i] - 0xDC00U);
    else if (is_surrogate(code, 0xD800) || is_surrogate(code, 0xDC00))
      code = 0xFFFD;
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(leads[following] | code >> 6 * following);
    while (following-- > 0) *end++ = (char)(0x80 | (code >> 6 * following & 0x3F));
  }
  *end = '\0';
  *size = (size_t)(end - bytes);
  return bytes;
}

static HybStatus append(Utf16 *text, const void *characters, int64_t count) {
  TRY(utf16_reserve(text, count));
  memcpy(text->items + text->count, characters, (size_t)count * sizeof(uint16_t));
  text->count += count;
  return HYB_OK;
}

static HybStatus append_ascii(Utf16 *text, const char *ascii) {
  for (; *ascii != '\0'; ascii++) TRY(append(text, &(uint16_t){(uint8_t)*ascii}, 1));
  return HYB_OK;
}

static const void *take(Reader *reader, int64_t bytes) {
  const void *taken = reader->next;
  reader->next += (bytes + 3) / 4;
  return taken;
}

static HybStatus read_value(Reader *reader, bool is_item, Utf16 *text) {
  int32_t type = *reader->next++;
  reader->next++; /* its alignment, for which kernels use TAG_ALIGNED */
  Utf16 format = {0};
  HybStatus status = read_text(reader, &format);
  if (status == HYB_OK) {
    int32_t size = *reader->next++;
    LoggedValue value = {type, size, (int32_t)format.count, is_item, take(reader, size), format.items};
    status = reader->speller.spell(reader->speller.context, &value, text);
  }
  free(format.items);
  return status;
}

static HybStatus read_aligned(Reader *reader, Utf16 *text) {
  int64_t width = *reader->next++, start = text->count;
  TRY(read_text(reader, text));
  int64_t length = text->count - start, padding = llabs(width) - length;
  if (padding <= 0) return HYB_OK;
  TRY(utf16_reserve(text, padding));
  uint16_t *first = text->items + start;
  if (width > 0) memmove(first + padding, first, (size_t)length * sizeof *first);
  for (int64_t i = 0; i < padding; i++) first[width > 0 ? i : length + i] = ' ';
  text->count += padding;
  return HYB_OK;
}

static HybStatus write_trace_line(Reader *reader, Utf16 *part, Utf16 *text) {
  char number[NUMBER_BYTES];
  int64_t id = 0;
  memcpy(&id, take(reader, sizeof id), sizeof id);
  (void)snprintf(number, sizeof number, "[trace %" PRId64 "] ", id);
  TRY(append_ascii(text, number));
  TRY(read_text(reader, part));
  int64_t name = part->count;
  while (name > 0 && part->items[name - 1] != '/' && part->items[name - 1] != '\\') name--;
  if (name < part->count) TRY(append(text, part->items + name, part->count - name));
  (void)snprintf(number, sizeof number, "(%d): ", *reader->next++);
  TRY(append_ascii(text, number));
  part->count = 0;
  TRY(read_text(reader, part));
  for (int64_t i = 0; i < part->count; i++) {
    uint16_t unit = part->items[i];
    TRY(unit == '\r' || unit == '\n' ? append_ascii(text, unit == '\r' ? "\\r" : "\\n") : append(text, &unit, 1));
  }
  return append_ascii(text, "\n");
}

static HybStatus read_trace_line(Reader *reader, Utf16 *text) {
  Utf16 part = {0};
  HybStatus status = write_trace_line(reader, &part, text);
  free(part.items);
  return status;
}

static HybStatus read_characters(Reader *reader, Utf16 *text) {
  int64_t length = *reader->next++;
  return append(text, take(reader, length * (int64_t)sizeof(uint16_t)), length);
}

/* The culture is always the invariant one. */
static HybStatus read_text(Reader *reader, Utf16 *text) {
  for (int64_t remaining = 1; remaining > 0; remaining--) {
    switch ((Tag)*reader->next++) {
    case TAG_EMPTY: break;
    case TAG_CHARACTERS: TRY(read_characters(reader, text)); break;
    case TAG_PAIR: remaining += 2; break;
    case TAG_INVARIANT: remaining++; break;
    case TAG_VALUE:
    case TAG_INVARIANT_VALUE: TRY(read_value(reader, false, text)); break;
    case TAG_ITEM:
      reader->next++;
      TRY(read_value(reader, true, text));
      break;
    case TAG_ALIGNED: TRY(read_aligned(reader, text)); break;
    case TAG_TRACE_LINE: TRY(read_trace_line(reader, text)); break;
    default: return FAIL(HYB_FAULTED, "System.InvalidOperationException: A kernel's output is damaged.");
    }
  }
  return HYB_OK;
}

HybStatus logged_text_append(Speller speller, const int32_t *words, Utf16 *text) {
  return read_text(&(Reader){speller, words}, text);
}

const int32_t *logged_text_of_record(const uint8_t *log, int64_t offset) {
  return (const int32_t *)(log + offset + sizeof(Record));
}

static HybStatus flush(Utf16 *text, FILE *stream) {
  size_t size = 0;
  char *bytes = utf16_narrow(text, &size);
  if (bytes == NULL) return lack_memory();
  (void)fwrite(bytes, 1, size, stream);
  (void)fflush(stream);
  free(bytes);
  text->count = 0;
  return HYB_OK;
}

/* Records are gathered, since two may each hold half of a character. Leaves the last in `text`. */
static HybStatus gather(Speller speller, const uint8_t *log, int64_t size, Utf16 *text, FILE **stream) {
  Record record;
  for (int64_t offset = 0; offset + (int64_t)sizeof record <= size;
       offset += ((int64_t)record.size + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT) {
    memcpy(&record, log + offset, sizeof record);
    /* A thread that was stopped, or found no room, leaves the rest unwritten. */
    if (record.size < (int32_t)sizeof record || record.size > size - offset) break;
    if (record.destination == TO_EXCEPTION) continue;
    FILE *wanted = record.destination == TO_ERROR || record.destination == TO_ERROR_LINE ? stderr : stdout;
    if (wanted != *stream || (text->count > PRINTED_AT_ONCE && !is_surrogate(text->items[text->count - 1], 0xD800)))
      TRY(flush(text, *stream));
    *stream = wanted;
    int64_t start = text->count;
    HybStatus status = logged_text_append(speller, logged_text_of_record(log, offset), text);
    if (status != HYB_OK) text->count = start;
    TRY(status);
    if (record.destination >= TO_OUT_LINE) TRY(append_ascii(text, "\n"));
  }
  return HYB_OK;
}

HybStatus logged_text_print(Speller speller, const uint8_t *log, int64_t size) {
  Utf16 text = {0};
  FILE *stream = stdout;
  HybStatus status = gather(speller, log, size, &text, &stream);
  HybStatus last = text.count > 0 ? flush(&text, stream) : HYB_OK;
  free(text.items);
  return status != HYB_OK ? status : last;
}
