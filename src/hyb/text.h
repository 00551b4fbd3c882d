/* text.h: strings, lists of strings and error messages. hyb runs briefly, so what these allocate lasts until it exits.
 */
#ifndef HYB_TEXT_H
#define HYB_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Once it has an item, `items` ends with a null, as a command line must. */
typedef struct {
  const char **items;
  int count;
  int capacity;
} List;

#define LIST_ADD(list, ...) list_add_array(list, (const char *[]){__VA_ARGS__, NULL})

/* Zeroed. */
void *memory_allocate(size_t size);

__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);
bool text_equals(const char *left, const char *right);
bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *end);
const char *text_replace(const char *text, const char *old, const char *replacement);
/* As one word of a shell command. */
const char *text_quote(const char *text);
/* Leaves out empty pieces. */
List text_split(const char *text, const char *separators);

typedef enum { COLOUR_RED = 31, COLOUR_GREEN, COLOUR_YELLOW } Colour;

/* In colour on a terminal, or with CLICOLOR_FORCE; never with NO_COLOR. */
const char *text_paint(FILE *stream, Colour colour, const char *text);

void list_add_array(List *list, const char *const *items);
void list_add_list(List *list, List more);
bool list_contains(List list, const char *item);
const char *list_join(List list, const char *separator);

/* Prints "hyb: error: ..." and returns false. */
__attribute__((format(printf, 1, 2))) bool report_error(const char *format, ...);

#endif
