/* scopes.c: declares each variable in the innermost sequence around all its uses, at the first statement there that
 * has one. Where that statement assigns it, the two become one, unless C++ forbids the initialiser. */
#include "emit/writer.h"

#include "emit/records.h"

#include <limits.h>

typedef struct {
  const Writer *writer;
  int statement_count;
  int *first_goto; /* by block: the number of the first statement that goes there, or 0 */
} ScopeWalk;

/* Widens the variable's scope to the nearest common ancestor of that and `sequence`. */
static void note_use(Variable *variable, Sequence *sequence, Statement *statement) {
  if (!variable->scope) {
    variable->scope = sequence;
    variable->first = statement;
  }
  while (sequence && variable->scope && variable->scope != sequence) {
    if (variable->scope->depth >= sequence->depth) {
      variable->first = variable->scope->owner;
      variable->scope = variable->scope->outer;
    } else {
      statement = sequence->owner;
      sequence = sequence->outer;
    }
  }
  variable->last = statement;
}

static void find_bypassed(const ScopeWalk *walk, const Sequence *sequence) {
  int earliest = INT_MAX; /* of the gotos to later labels */
  for (int i = sequence->statements.count - 1; i >= 0; i--) {
    Statement *statement = sequence->statements.items[i];
    statement->is_bypassed = earliest < statement->number;
    int from = statement->kind == STATEMENT_LABEL ? walk->first_goto[statement->block->index] : 0;
    if (from && from < earliest) earliest = from;
  }
}

static void find_scopes(ScopeWalk *walk, Sequence *sequence, Sequence *outer, Statement *owner) {
  sequence->outer = outer;
  sequence->owner = owner;
  sequence->depth = outer ? outer->depth + 1 : 0;
  int kept = 0;
  FOR_EACH (statement, sequence->statements) {
    if (statement->kind == STATEMENT_LABEL && !walk->writer->labels[statement->block->index]) continue;
    statement->number = ++walk->statement_count;
    bool is_goto = statement->kind == STATEMENT_EXIT && statement->block;
    if (is_goto && !walk->first_goto[statement->block->index])
      walk->first_goto[statement->block->index] = statement->number;
    statement->index = kept;
    sequence->statements.items[kept++] = statement;
    if (statement->target) note_use(statement->target, sequence, statement);
    FOR_EACH (variable, statement->uses) note_use(variable, sequence, statement);
    find_scopes(walk, &statement->body, sequence, statement);
    find_scopes(walk, &statement->otherwise, sequence, statement);
  }
  sequence->statements.count = kept;
  find_bypassed(walk, sequence);
}

void scopes_declare(Writer *writer, Sequence *body) {
  ScopeWalk walk = {.writer = writer, .first_goto = NEW_ARRAY(writer->arena, int, writer->function->blocks.count)};
  find_scopes(&walk, body, NULL, NULL);
  FOR_EACH (variable, writer->variables) {
    if (variable->is_declared || !variable->scope) continue;
    if (writer->function->is_irreducible) {
      text_print(&writer->storage, "  %s %s;\n", cpp_type(writer->unit, variable->type), variable->name);
      continue;
    }
    /* The cases of a switch are not a place for declarations, and a goto may not pass an initialiser. */
    bool is_among_cases = variable->first->kind == STATEMENT_CASE;
    Statement *first = is_among_cases ? variable->scope->owner : variable->first;
    if (first->target == variable && !first->is_bypassed)
      first->declares_target = true;
    else
      LIST_PUSH(writer->arena, first->declarations, variable);
  }
}
