#include "emit/pretty.h"

#include <string.h>

enum {
  LINE_WIDTH = 120,
  CONTINUATION_WIDTH = 4,
  MOST_INDENT = 80, /* further in, a break would gain nothing */
};

/* A part of a marked string. */
typedef struct {
  const char *start, *end;
} Span;

typedef struct {
  Text *text;
  int column;
  int indent; /* of the current line */
} Page;

static bool is_fill(char byte) {
  return byte == *PRETTY_FILL || byte == *PRETTY_TIGHT_FILL;
}

static bool is_break(char byte) {
  return is_fill(byte) || byte == *PRETTY_LINE || byte == *PRETTY_INDENT || byte == *PRETTY_OUTDENT;
}

static bool has_no_width(char byte) {
  return byte == *PRETTY_OPEN || byte == *PRETTY_CLOSE || byte == *PRETTY_TIGHT_FILL;
}

void pretty_list_add(Text *list, const char *item) {
  if (list->length) text_add(list, PRETTY_COMMA);
  text_add(list, item);
}

const char *pretty_call(const char *name, const Text *list) {
  return text_format(list->arena, "%s(" PRETTY_GROUP(PRETTY_TIGHT_FILL "%s") ")", name, text_string(list));
}

const char *pretty_lambda(Arena *arena, const char *head, const char *statements) {
  return text_format(arena, PRETTY_GROUP("%s {" PRETTY_INDENT "%s" PRETTY_OUTDENT "}"), head, statements);
}

const char *pretty_spelling(Arena *arena, const char *spelling) {
  Text text = {.arena = arena};
  text_add(&text, PRETTY_OPEN);
  for (const char *at = spelling; *at; at++) {
    if (*at == ')') text_add(&text, PRETTY_CLOSE);
    text_add_bytes(&text, at[0] == ' ' && at[1] == '$' ? PRETTY_FILL : at, 1);
    if (*at == '(') text_add(&text, PRETTY_OPEN PRETTY_TIGHT_FILL);
  }
  text_add(&text, PRETTY_CLOSE);
  return text.bytes;
}

/* The mark that closes the group which opens at the span's start. */
static const char *group_end(Span span) {
  int depth = 0;
  for (const char *at = span.start; at < span.end; at++) {
    depth += (*at == *PRETTY_OPEN) - (*at == *PRETTY_CLOSE);
    if (!depth) return at;
  }
  return span.end - 1;
}

const char *pretty_ungroup(Arena *arena, const char *text) {
  size_t length = strlen(text);
  bool is_group = *text == *PRETTY_OPEN && length > 1 && group_end((Span){text, text + length}) == text + length - 1;
  return is_group ? text_copy(arena, text + 1, length - 2) : text;
}

/* Up to the first break that is outside all groups. */
static Span first_item(Span items) {
  const char *at = items.start;
  while (at < items.end && !is_break(*at)) at = (*at == *PRETTY_OPEN ? group_end((Span){at, items.end}) : at) + 1;
  return (Span){items.start, at};
}

static int width_of(Span span) {
  int width = 0;
  for (const char *at = span.start; at < span.end; at++) width += !has_no_width(*at);
  return width;
}

static bool fits(int column, Span span, int tail) {
  return column + width_of(span) + tail <= LINE_WIDTH;
}

static void add_unbroken(Page *page, Span span) {
  const char *run = span.start;
  for (const char *at = span.start; at < span.end; at++) {
    if (!is_break(*at) && !has_no_width(*at)) continue;
    text_add_bytes(page->text, run, (size_t)(at - run));
    if (!has_no_width(*at)) text_add(page->text, " ");
    run = at + 1;
  }
  text_add_bytes(page->text, run, (size_t)(span.end - run));
  page->column += width_of(span);
}

static void start_line(Page *page, int indent) {
  for (int i = 0; i < indent; i++) text_add_bytes(page->text, " ", 1);
  page->column = page->indent = indent;
}

/* Whether an item that is too long had better start on the current line and break inside. A lambda does, and so does
 * a last item that a line of its own would not hold either. */
static bool hangs(const Page *page, Span item, bool is_last, int indent, int tail) {
  const char *head_end = memchr(item.start, *PRETTY_INDENT, (size_t)(item.end - item.start));
  if (!head_end) {
    if (!is_last || fits(indent, item, tail)) return false;
    head_end = item.start;
    while (head_end < item.end && (!is_break(*head_end) || has_no_width(*head_end))) head_end++;
  }
  return fits(page->column + 1, (Span){item.start, head_end}, 0);
}

static void add_group(Page *page, Span items, int indent, int tail);

/* Here and below, `indent` is for continuation lines, and `tail` characters follow before the next chance to break. */
static void add_item(Page *page, Span item, int indent, int tail) {
  for (const char *open; (open = memchr(item.start, *PRETTY_OPEN, (size_t)(item.end - item.start)));) {
    const char *close = group_end((Span){open, item.end});
    add_unbroken(page, (Span){item.start, open});
    item.start = close + 1;
    if (close > open) add_group(page, (Span){open + 1, close}, indent, width_of(item) + tail);
  }
  add_unbroken(page, item);
}

static bool stays_on_line(const Page *page, const char *mark, Span item, bool is_last, int indent, int tail) {
  /* On a line of the previous item, it would seem to be a part of that. */
  if (!is_fill(*mark) || page->indent > indent) return false;
  return page->column <= indent || fits(page->column, (Span){mark, item.end}, tail) ||
         hangs(page, item, is_last, indent, tail);
}

static void add_group(Page *page, Span items, int indent, int tail) {
  if (fits(page->column, items, tail) || indent > MOST_INDENT) {
    add_unbroken(page, items);
    return;
  }
  int base = page->indent;
  for (const char *mark = NULL; !mark || mark < items.end;) {
    Span item = first_item((Span){mark ? mark + 1 : items.start, items.end});
    bool is_last = item.end == items.end;
    int item_tail = is_last ? tail : 0;
    if (mark && stays_on_line(page, mark, item, is_last, indent, item_tail)) {
      add_unbroken(page, (Span){mark, item.start});
    } else if (mark) {
      text_add(page->text, "\n");
      start_line(page, *mark == *PRETTY_INDENT ? base + PRETTY_LEVEL_WIDTH : *mark == *PRETTY_OUTDENT ? base : indent);
    }
    /* Its own continuation lines stand further in than those of the items beside it. */
    bool has_continuation = !is_last && (*item.end == *PRETTY_FILL || *item.end == *PRETTY_LINE);
    int inner = has_continuation ? indent + CONTINUATION_WIDTH : indent;
    add_item(page, item, inner > page->indent + CONTINUATION_WIDTH ? inner : page->indent + CONTINUATION_WIDTH,
             item_tail);
    mark = item.end;
  }
}

void pretty_print(Text *text, int level, const char *marked) {
  Page page = {.text = text};
  start_line(&page, level * PRETTY_LEVEL_WIDTH);
  add_group(&page, (Span){marked, marked + strlen(marked)}, page.indent + CONTINUATION_WIDTH, 0);
  text_add(text, "\n");
}

void pretty_print_unbroken(Text *text, int level, const char *marked) {
  Page page = {.text = text};
  start_line(&page, level * PRETTY_LEVEL_WIDTH);
  add_unbroken(&page, (Span){marked, marked + strlen(marked)});
  text_add(text, "\n");
}
