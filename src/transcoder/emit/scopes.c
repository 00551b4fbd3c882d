#include "emit/writer.h"

#include "emit/records.h"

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

static void find_scopes(const Writer *writer, Sequence *sequence, Sequence *outer, Statement *owner) {
  sequence->outer = outer;
  sequence->owner = owner;
  sequence->depth = outer ? outer->depth + 1 : 0;
  int kept = 0;
  FOR_EACH (statement, sequence->statements) {
    if (statement->kind == STATEMENT_LABEL && !writer->labels[statement->block->index]) continue;
    if (statement->kind == STATEMENT_LABEL) sequence->last_label = kept;
    statement->index = kept;
    sequence->statements.items[kept++] = statement;
    if (statement->target) note_use(statement->target, sequence, statement);
    FOR_EACH (variable, statement->uses) note_use(variable, sequence, statement);
    find_scopes(writer, &statement->body, sequence, statement);
    find_scopes(writer, &statement->otherwise, sequence, statement);
  }
  sequence->statements.count = kept;
}

void scopes_declare(Writer *writer, Sequence *body) {
  find_scopes(writer, body, NULL, NULL);
  FOR_EACH (variable, writer->variables) {
    if (variable->is_declared || !variable->scope) continue;
    if (writer->function->is_irreducible) {
      text_print(&writer->storage, "  %s %s;\n", cpp_type(writer->unit, variable->type), variable->name);
      continue;
    }
    /* The cases of a switch are not a place for declarations, and a goto may not pass an initialiser. */
    bool is_among_cases = variable->first->kind == STATEMENT_CASE;
    Statement *first = is_among_cases ? variable->scope->owner : variable->first;
    if (first->target == variable && first->index >= variable->scope->last_label)
      first->declares_target = true;
    else
      LIST_PUSH(writer->arena, first->declarations, variable);
  }
}
