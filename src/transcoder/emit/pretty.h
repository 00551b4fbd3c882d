/* pretty.h: a pretty printer, after Oppen and Wadler. Whoever writes an expression also marks its groups, and the
 * places where each may break. A group that fits on its line stays whole; the outermost that does not is broken first.
 *
 *   Marked, with { } for a group and ~ for PRETTY_FILL:   f({a,~g({b,~c}),~d})
 *   Printed in 12 columns:                                f(a,
 *                                                             g(b, c),
 *                                                             d)
 *
 * The marks are bytes that UTF-8 never uses, so marked text can be joined and compared like any other string. */
#ifndef HYBRIDIZER_PRETTY_H
#define HYBRIDIZER_PRETTY_H

#include "support/text.h"

#define PRETTY_OPEN "\xF8"
#define PRETTY_CLOSE "\xF9"
/* Each of these is a space in a group that fits. In one that does not, it is: */
#define PRETTY_FILL "\xFA"    /* a continuation line if the next item needs one, else a space */
#define PRETTY_LINE "\xFB"    /* a continuation line */
#define PRETTY_INDENT "\xFC"  /* a line of a body, one level in from the line on which the group began */
#define PRETTY_OUTDENT "\xFD" /* a line at the level on which the group began */
/* Like PRETTY_FILL, but nothing in place of the space. */
#define PRETTY_TIGHT_FILL "\xFE"

#define PRETTY_GROUP(text) PRETTY_OPEN text PRETTY_CLOSE
#define PRETTY_COMMA "," PRETTY_FILL

enum { PRETTY_LEVEL_WIDTH = 2 };

/* Adds an item to a list of arguments or parameters. */
void pretty_list_add(Text *list, const char *item);
/* name(list) */
const char *pretty_call(const char *name, const Text *list);
/* head { statements } */
const char *pretty_lambda(Arena *arena, const char *head, const char *statements);
/* Marks a spelling such as "f(thread, $0)", whose operands are still to be filled in: it may break before each. */
const char *pretty_spelling(Arena *arena, const char *spelling);
/* The items of a group without the group, so that a chain like a + b + c can be one. Other text stays as it is. */
const char *pretty_ungroup(Arena *arena, const char *text);

/* Both add `marked` without its marks, `level` levels in, and end the line. */
void pretty_print(Text *text, int level, const char *marked);
void pretty_print_unbroken(Text *text, int level, const char *marked);

#endif
