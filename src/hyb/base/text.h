/* text.h: what hyb adds to the strings and lists of support/. It runs briefly, so all of them live in one arena. */
#ifndef HYB_TEXT_H
#define HYB_TEXT_H

#include <stdio.h>

#include "support/text.h"

#define LIST_ADD(list, ...) list_add_array(list, (const char *[]){__VA_ARGS__, NULL})

/* `main` says where it goes when it is exhausted. */
Arena *memory_arena(void);
/* Zeroed. */
void *memory_allocate(size_t size);

/* text_format and text_split, in that arena. */
const char *string_format(const char *format, ...) PRINTF_LIKE(1);
StringList string_split(const char *text, const char *separators);

bool text_ends_with(const char *text, const char *end);
const char *text_replace(const char *text, const char *old, const char *replacement);
/* As one word of a shell command. */
const char *text_quote(const char *text);

typedef enum { COLOUR_RED = 31, COLOUR_GREEN, COLOUR_YELLOW } Colour;

/* In colour on a terminal, or with CLICOLOR_FORCE; never with NO_COLOR. */
const char *text_paint(FILE *stream, Colour colour, const char *text);

void list_add_array(StringList *list, const char *const *items);
void list_add_list(StringList *list, StringList more);
bool list_contains(StringList list, const char *item);
const char *list_join(StringList list, const char *separator);

/* Prints "hyb: error: ..." and returns false. */
bool report_error(const char *format, ...) PRINTF_LIKE(1);
/* The same with "cannot ACTION 'SUBJECT'" and the cause in errno. */
bool report_failure(const char *action, const char *subject);

#endif
