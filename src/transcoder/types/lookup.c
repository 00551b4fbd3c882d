/* lookup.c: finding the rows and types of an assembly by name. */
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

enum { MOST_NESTING = 64, MOST_FORWARDS = 8 };

const char *assembly_row_name(const Assembly *assembly, Token row) {
  const Metadata *metadata = assembly->metadata;
  switch (TOKEN_TABLE(row)) {
  case TABLE_FIELD: return metadata_string(metadata, row, FIELD_NAME);
  case TABLE_METHOD: return metadata_string(metadata, row, METHOD_NAME);
  case TABLE_MEMBER_REFERENCE: return metadata_string(metadata, row, MEMBER_REFERENCE_NAME);
  case TABLE_OVERRIDE: return assembly_row_name(assembly, metadata_cell(metadata, row, OVERRIDE_DECLARATION));
  case TABLE_EXPORTED_TYPE: return metadata_string(metadata, row, EXPORTED_TYPE_NAME);
  case TABLE_TYPE:
  case TABLE_TYPE_REFERENCE: return metadata_string(metadata, row, TYPE_NAME);
  default: cursor_fail(&metadata->root, "a token has no name");
  }
}

static Map *index_rows(Assembly *assembly, TokenRange rows) {
  Arena *arena = assembly->universe->arena;
  Map *index = NEW(arena, Map);
  for (Token row = rows.first; row < rows.end; row++) {
    void **matches = map_place_text(arena, index, assembly_row_name(assembly, row));
    if (!*matches) *matches = NEW(arena, TokenList);
    LIST_PUSH(arena, *(TokenList *)*matches, row);
  }
  return index;
}

TokenList assembly_rows_named(Assembly *assembly, TokenRange rows, const char *name) {
  if (rows.first >= rows.end) return (TokenList){0};
  void **index = map_place(assembly->universe->arena, &assembly->name_indexes, &rows, sizeof rows);
  if (!*index) *index = index_rows(assembly, rows);
  const TokenList *matches = map_get_text(*index, name);
  return matches ? *matches : (TokenList){0};
}

static Token enclosing_type(const Metadata *metadata, Token token) {
  if (TOKEN_TABLE(token) == TABLE_TYPE) {
    TokenRange nesting = metadata_find(metadata, TABLE_NESTED_TYPE, NESTED_TYPE_INNER, token);
    return nesting.first < nesting.end ? metadata_cell(metadata, nesting.first, NESTED_TYPE_OUTER) : 0;
  }
  bool is_reference = TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE;
  Token scope = metadata_cell(metadata, token, is_reference ? TYPE_REFERENCE_SCOPE : EXPORTED_TYPE_SCOPE);
  return TOKEN_TABLE(scope) == TOKEN_TABLE(token) ? scope : 0;
}

const char *assembly_type_name(Assembly *assembly, Token token) {
  const Metadata *metadata = assembly->metadata;
  Arena *arena = assembly->universe->arena;
  int column = TOKEN_TABLE(token) == TABLE_EXPORTED_TYPE ? EXPORTED_TYPE_NAME : TYPE_NAME;
  const char *name = metadata_string(metadata, token, column);
  for (int depth = 0; depth < MOST_NESTING; depth++) {
    Token outer = enclosing_type(metadata, token);
    if (!outer) {
      const char *space = metadata_string(metadata, token, column + 1);
      return *space ? text_format(arena, "%s.%s", space, name) : name;
    }
    token = outer;
    name = text_format(arena, "%s+%s", metadata_string(metadata, token, column), name);
  }
  cursor_fail(&metadata->root, "a type is nested in itself");
}

/* Making every full name of .NET's core library would take longer than a small program's whole translation. So the
 * types that may have this one are found by their own name, which is its end, and get theirs once. */
static void name_candidates(Assembly *assembly, TableId table, const char *full_name) {
  Arena *arena = assembly->universe->arena;
  for (const char *end = full_name; *end; end++) {
    if (end > full_name && end[-1] != '.' && end[-1] != '+') continue;
    TokenList rows = assembly_rows_named(assembly, metadata_all(assembly->metadata, table), end);
    if (!rows.count || !map_add_pair(arena, &assembly->resolved, rows.items, NULL)) continue;
    FOR_EACH (row, rows)
      *map_place_text(arena, &assembly->type_tokens, assembly_type_name(assembly, row)) = &rows.items[row_index];
  }
}

Type *assembly_find_type(Assembly *assembly, const char *full_name) {
  for (int forwards = 0; assembly && forwards < MOST_FORWARDS; forwards++) {
    if (!map_get_text(&assembly->type_tokens, full_name)) {
      name_candidates(assembly, TABLE_EXPORTED_TYPE, full_name);
      name_candidates(assembly, TABLE_TYPE, full_name);
    }
    const Token *found = map_get_text(&assembly->type_tokens, full_name);
    if (!found) return NULL;
    Token token = *found;
    if (TOKEN_TABLE(token) == TABLE_TYPE) return type_definition(assembly, token);
    while (TOKEN_TABLE(token) == TABLE_EXPORTED_TYPE)
      token = metadata_cell(assembly->metadata, token, EXPORTED_TYPE_SCOPE);
    if (TOKEN_TABLE(token) != TABLE_ASSEMBLY_REFERENCE) return NULL;
    assembly = universe_find(assembly->universe, metadata_string(assembly->metadata, token, ASSEMBLY_REFERENCE_NAME));
  }
  return NULL;
}

static Type *parse_type(Assembly *context, const char **at, bool is_qualified, int depth);

static bool parse_arguments(Assembly *context, const char **at, TypeList *arguments, int depth) {
  if (**at != '[' || strchr("],*", (*at)[1])) return true;
  do {
    bool is_bracketed = *++*at == '[';
    *at += is_bracketed;
    Type *argument = parse_type(context, at, is_bracketed, depth + 1);
    if (!argument || (is_bracketed && *(*at)++ != ']')) return false;
    LIST_PUSH(context->universe->arena, *arguments, argument);
  } while (**at == ',');
  return *(*at)++ == ']';
}

/* Name[[Argument, Assembly],Argument][][,], Assembly, Version=... */
static Type *parse_type(Assembly *context, const char **at, bool is_qualified, int depth) {
  Universe *universe = context->universe;
  const char *name = text_copy(universe->arena, *at, strcspn(*at, "[],"));
  *at += strlen(name);
  TypeList arguments = {0};
  if (depth > MOST_GENERIC_DEPTH || !parse_arguments(context, at, &arguments, depth)) return NULL;
  LIST(int) ranks = {0};
  while (**at == '[') {
    LIST_PUSH(universe->arena, ranks, (int)strspn(*at + 1, ",") + 1);
    *at += LIST_LAST(ranks);
    if (*(*at)++ != ']') return NULL;
  }
  Assembly *assembly = context;
  if (is_qualified && **at == ',') {
    *at += strspn(*at, ", ");
    assembly = universe_find(universe, text_copy(universe->arena, *at, strcspn(*at, ",]")));
    *at += strcspn(*at, "]");
  }
  Type *type = assembly_find_type(assembly, name);
  if (!type) type = assembly_find_type(universe->core, name);
  if (!type) return NULL;
  type = type_instantiate(type, arguments);
  FOR_EACH (rank, ranks) type = type_array_of(type, rank);
  return type;
}

Type *assembly_parse_type(Assembly *assembly, const char *qualified_name) {
  return parse_type(assembly, &qualified_name, true, 0);
}

bool assembly_refers_to_us(const Assembly *assembly) {
  return metadata_refers_to(assembly->metadata, OUR_NAMESPACE);
}
