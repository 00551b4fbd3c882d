#include "emit/long_lines.h"

#include <string.h>

enum { WIDTH = 120, CONTINUATION = 4, BODY_INDENT = 2, DEEPEST = 80 };

/* From the loosest. A list is filled, but conditions get a line each. */
static const struct {
  const char *text, *twin;
  bool stands_alone;
} joints[] = {{", ", "; ", false},    {" ? ", " : ", false}, {" || ", " || ", true},
              {" && ", " && ", true}, {" + ", " - ", false}, {" * ", " / ", false}};

typedef struct {
  const char *start, *end;
} Span;

typedef struct {
  Text *text;
  int column;
} Page;

static void add_span(Page *page, Span span, int indent, int tail);

static int length_of(Span span) {
  return (int)(span.end - span.start);
}

static void add(Page *page, Span span) {
  text_add_bytes(page->text, span.start, (size_t)length_of(span));
  page->column += length_of(span);
}

static void break_line(Page *page, int indent) {
  text_print(page->text, "\n%*s", indent, "");
  page->column = indent;
}

/* Past one character, or one pair of brackets. Those of a template have no space on their inner side. */
static const char *skip(const char *at, const char *end) {
  int depth = 0;
  do {
    bool is_angle = at[1] != ' ' && at[1] != '=' && at[1] != '<';
    if (strchr("([{", *at) || (*at == '<' && is_angle)) depth++;
    if (depth && (strchr(")]}", *at) || (*at == '>' && !strchr(" ->", at[-1])))) depth--;
    if (depth && *at == '>' && at[-1] == '>' && at[-2] != ' ') depth--;
    at++;
  } while (depth && at < end);
  return at;
}

/* The space that ends the next such joint outside all brackets, or null. */
static const char *find_joint(Span span, int kind) {
  for (const char *at = span.start; at < span.end; at = skip(at, span.end)) {
    const char *space = at + strlen(joints[kind].text) - 1;
    if (space < span.end && (text_starts_with(at, joints[kind].text) || text_starts_with(at, joints[kind].twin)))
      return space;
  }
  return NULL;
}

/* What is inside its longest pair of brackets, or the body of its lambda. */
static Span find_inside(Span span) {
  Span inside = {span.start, span.start};
  for (const char *at = span.start, *next = NULL; at < span.end; at = next) {
    next = skip(at, span.end);
    bool is_body = text_starts_with(at, "{ ") && next - at > 4;
    if (is_body || (*at != '<' && next - at - 2 > length_of(inside))) inside = (Span){at + 1, next - 1};
  }
  return inside;
}

static void add_parts(Page *page, Span span, int kind, int indent, int tail) {
  for (const char *at = span.start; at < span.end;) {
    const char *space = find_joint((Span){at, span.end}, kind);
    Span part = {at, space ? space : span.end};
    int after = space ? 0 : tail;
    /* The last of a list stays beside the others if it has to be broken anyway. */
    bool hangs = !space && indent + length_of(part) + after > WIDTH;
    int needed = hangs ? (int)(find_inside(part).start - at) : length_of(part) + after;
    bool is_on_new_line = at > span.start && (joints[kind].stands_alone || page->column + 1 + needed > WIDTH);
    if (is_on_new_line) break_line(page, indent);
    if (!is_on_new_line && at > span.start) add(page, (Span){at - 1, at});
    add_span(page, part, is_on_new_line || !hangs ? indent + CONTINUATION : indent, after);
    if (space && length_of(part) + indent > WIDTH) page->column = WIDTH;
    at = part.end + 1;
  }
}

static void add_brackets(Page *page, Span span, Span inside, int indent, int tail) {
  Span head = {span.start, inside.start}, rest = {inside.end, span.end};
  if (length_of(inside) > 2 && *inside.start == ' ' && inside.end[-1] == ' ') {
    add_span(page, head, indent, 0);
    break_line(page, indent - CONTINUATION + BODY_INDENT);
    add_span(page, (Span){inside.start + 1, inside.end - 1}, indent + BODY_INDENT, 0);
    break_line(page, indent - CONTINUATION);
  } else {
    add(page, head);
    bool starts_lambda = *inside.start == '[' && page->column > indent;
    if (starts_lambda) break_line(page, indent);
    add_span(page, inside, starts_lambda && !find_joint(inside, 0) ? indent + CONTINUATION : indent,
             tail + length_of(rest));
  }
  add(page, rest);
}

/* `indent` is for its further lines, and `tail` characters will follow its last. */
static void add_span(Page *page, Span span, int indent, int tail) {
  if (page->column + length_of(span) + tail > WIDTH && indent <= DEEPEST) {
    for (int kind = 0; kind < COUNT_OF(joints); kind++) {
      const char *space = find_joint(span, kind);
      if (!space) continue;
      add_parts(page, span, kind, indent, tail);
      return;
    }
    Span inside = find_inside(span);
    if (length_of(inside) > 0) {
      add_brackets(page, span, inside, indent, tail);
      return;
    }
  }
  add(page, span);
}

/* The statement that an `if` governs without braces, or null. */
static const char *governed_statement(Span line) {
  const char *space = text_starts_with(line.start, "if (") ? skip(line.start + strlen("if "), line.end) : line.end;
  return line.end - space > 2 ? space + 1 : NULL;
}

void long_line_add(Text *text, int indent, const char *line) {
  Page page = {text, indent};
  Span whole = {line, line + strlen(line)};
  text_print(text, "%*s", indent, "");
  const char *statement = governed_statement(whole);
  /* Literals and users' own C++ may hold anything. */
  if (indent + length_of(whole) <= WIDTH || strpbrk(line, "\"'#\\") || strstr(line, "//")) {
    add(&page, whole);
  } else if (statement) {
    add_span(&page, (Span){line, statement - 1}, indent + CONTINUATION, 0);
    break_line(&page, indent + BODY_INDENT);
    add_span(&page, (Span){statement, whole.end}, indent + BODY_INDENT + CONTINUATION, 0);
  } else {
    add_span(&page, whole, indent + CONTINUATION, 0);
  }
  text_add(text, "\n");
}
