/* function.c: prints the statements of one function. writer.h tells how they are made. */
#include "emit/function.h"

#include "emit/expression.h"
#include "emit/records.h"
#include "emit/vectors.h"
#include "ir/graph.h"

enum { MOST_INDENTS = 40 };

typedef struct {
  Writer *writer;
  Text text;
  const char *file; /* where `#line` has put the next line */
  int line;
  const Position *position; /* of the last line that had one */
} Printer;

/* ptxas cannot read a file name with a double quote in it, however that is escaped. */
static const char *line_file(const Unit *unit, const Position *position) {
  if (!unit->is_cuda) return position->file;
  Text text = {.arena = unit->arena};
  for (const char *at = position->file; *at; at++) text_add_bytes(&text, *at == '"' ? "'" : at, 1);
  return text_string(&text);
}

static void print_line(Printer *printer, int depth, const Position *position, const char *pattern, ...) PRINTF_LIKE(4);

static void print_line(Printer *printer, int depth, const Position *position, const char *pattern, ...) {
  Text *text = &printer->text;
  /* A brace can have code too, and a breakpoint on the next C# line must not stop there. */
  position = printer->position = position ? position : printer->position;
  bool has_line = printer->writer->unit->program->options.has_line_info && position && position->line;
  if (has_line && (position->line != printer->line || !text_equal(position->file, printer->file))) {
    text_print(text, "#line %d%s", position->line, text_equal(position->file, printer->file) ? "" : " ");
    if (!text_equal(position->file, printer->file)) text_add_quoted(text, line_file(printer->writer->unit, position));
    text_add(text, "\n");
    printer->file = position->file;
    printer->line = position->line;
  }
  va_list arguments;
  va_start(arguments, pattern);
  const char *line = text_format_list(text->arena, pattern, arguments);
  va_end(arguments);
  int level = depth < MOST_INDENTS ? depth : MOST_INDENTS;
  /* With line info, a second line would be taken for the next one of the C#. */
  if (printer->writer->unit->program->options.has_line_info)
    pretty_print_unbroken(text, level, line);
  else
    pretty_print(text, level, line);
  printer->line++;
}

static const char *simple_text(Writer *writer, const Statement *statement) {
  if (statement->kind != STATEMENT_ASSIGN) return statement->text;
  const Variable *target = statement->target;
  if (!statement->declares_target) return expression_of_assignment(writer, target->name, statement->value);
  return text_format(writer->arena, PRETTY_GROUP("%s %s =" PRETTY_FILL "%s"), cpp_type(writer->unit, target->type),
                     target->name, statement->value.text);
}

/* The last statement of a loop, if it can stand in the head of a `for`. */
static const Statement *step_of(const Statement *loop) {
  const Statement *step =
      loop->kind == STATEMENT_LOOP && loop->body.statements.count ? LIST_LAST(loop->body.statements) : NULL;
  if (!step || loop->has_continue || step->kind != STATEMENT_ASSIGN || !statement_uses(loop, step->target)) return NULL;
  FOR_EACH (variable, step->uses)
    if (!variable->is_declared && variable->scope == &loop->body) return NULL;
  return step;
}

/* Whether the statement can be the first part of the head of a `for`. */
static bool starts_loop(const Sequence *sequence, int index) {
  if (index < 0 || index + 1 >= sequence->statements.count) return false;
  const Statement *start = sequence->statements.items[index], *loop = sequence->statements.items[index + 1],
                  *step = step_of(loop);
  return step && start->target == step->target && (!start->declares_target || start->target->last == loop);
}

static void print_sequence(Printer *printer, const Sequence *sequence, int count, int depth);

static bool is_just(const Sequence *sequence, StatementKind kind) {
  return sequence->statements.count == 1 && sequence->statements.items[0]->kind == kind &&
         !sequence->statements.items[0]->declarations.count;
}

static void print_if(Printer *printer, const Statement *choice, int depth, const char *lead) {
  const Sequence *body = &choice->body, *otherwise = &choice->otherwise;
  if (!*lead && !otherwise->statements.count && (is_just(body, STATEMENT_EXIT) || is_just(body, STATEMENT_BREAK))) {
    print_line(printer, depth, choice->position, "if (%s)" PRETTY_INDENT "%s;", choice->text,
               body->statements.items[0]->text);
    return;
  }
  print_line(printer, depth, choice->position, "%sif (%s) {", lead, choice->text);
  print_sequence(printer, body, body->statements.count, depth + 1);
  if (is_just(otherwise, STATEMENT_IF)) {
    print_if(printer, otherwise->statements.items[0], depth, "} else ");
    return;
  }
  if (otherwise->statements.count) print_line(printer, depth, NULL, "} else {");
  print_sequence(printer, otherwise, otherwise->statements.count, depth + 1);
  print_line(printer, depth, NULL, "}");
}

static void print_compound(Printer *printer, const Sequence *sequence, const Statement *statement, int depth) {
  Writer *writer = printer->writer;
  const Statement *step = step_of(statement);
  if (statement->is_unrolled)
    print_line(printer, depth, NULL, statement->unroll_count ? "#pragma unroll %d" : "#pragma unroll",
               statement->unroll_count);
  if (step) {
    const char *start = starts_loop(sequence, statement->index - 1)
                            ? simple_text(writer, sequence->statements.items[statement->index - 1])
                            : "";
    print_line(printer, depth, statement->position, "for (%s;" PRETTY_FILL "%s;" PRETTY_FILL "%s) {", start,
               statement->text, simple_text(writer, step));
  } else if (statement->kind == STATEMENT_CASE) {
    print_line(printer, depth, NULL, "%s{", statement->text);
  } else {
    print_line(printer, depth, statement->position, "%s (%s) {", statement->kind == STATEMENT_LOOP ? "while" : "switch",
               statement->text);
  }
  print_sequence(printer, &statement->body, statement->body.statements.count - (step != NULL),
                 depth + (statement->kind != STATEMENT_SWITCH));
  print_line(printer, depth, NULL, "}");
}

static void print_sequence(Printer *printer, const Sequence *sequence, int count, int depth) {
  Writer *writer = printer->writer;
  for (int i = 0; i < count; i++) {
    const Statement *statement = sequence->statements.items[i];
    FOR_EACH (variable, statement->declarations)
      print_line(printer, depth, NULL, "%s %s;", cpp_type(writer->unit, variable->type), variable->name);
    if (statement->kind == STATEMENT_LABEL)
      print_line(printer, depth - 1, NULL, "%s:%s", writer->labels[statement->block->index], i + 1 == count ? ";" : "");
    else if (statement->kind == STATEMENT_IF)
      print_if(printer, statement, depth, "");
    else if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH ||
             statement->kind == STATEMENT_CASE)
      print_compound(printer, sequence, statement, depth);
    else if (!starts_loop(sequence, i))
      print_line(printer, depth, statement->position, "%s;", simple_text(writer, statement));
  }
}

const char *function_qualifiers(const Unit *unit, bool stays_out_of_line) {
  if (unit->is_cuda) return stays_out_of_line ? "static __noinline__ __device__" : "static inline __device__";
  return stays_out_of_line ? "static HYB_NOINLINE" : "static inline";
}

static const char *signature_of(Writer *writer) {
  const Function *function = writer->function;
  Text list = {.arena = writer->arena};
  if (function->effects & EFFECT_THREAD) pretty_list_add(&list, "hyb::Thread& thread");
  FOR_EACH (parameter, function->parameters)
    pretty_list_add(&list, text_format(writer->arena, "%s %s", cpp_type(writer->unit, parameter->type),
                                       writer->values[parameter->id].variable->name));
  if (!function->position && function->effects & EFFECT_FAULTS) pretty_list_add(&list, "int32_t caller_position");
  const char *result = cpp_type(writer->unit, function->result);
  bool stays_out_of_line = function->stays_out_of_line && !vectors_have_copy(writer->unit, function);
  return text_format(writer->arena, "%s %s %s", function_qualifiers(writer->unit, stays_out_of_line), result,
                     pretty_call(unit_function_name(writer->unit, function), &list));
}

static void keep_apart(Printer *printer) {
  Unit *unit = printer->writer->unit;
  const char *name = unit_function_name(unit, printer->writer->function);
  print_line(printer, 0, NULL,
             "// ptxas compiles a kernel and its callees as one, but for those whose address is taken.");
  print_line(printer, 0, NULL, "static __device__ __attribute__((used)) const auto %s =" PRETTY_FILL "&%s;",
             names_with_suffix(&unit->names, name, "address"), name);
}

void function_write(Unit *unit, Function *function, Text *prototypes, Text *definitions) {
  function_find_loops(function);
  function_find_users(function);
  Arena *scratch = arena_open_scratch(unit->arena);
  Writer writer = {.unit = unit, .arena = scratch, .function = function, .storage.arena = scratch};
  values_place(&writer);
  const char *signature = signature_of(&writer);
  Sequence body = structure_function(&writer);
  scopes_declare(&writer, &body);

  if (function->is_recursive) pretty_print(prototypes, 0, text_format(scratch, "%s;", signature));
  Printer printer = {.writer = &writer, .text.arena = scratch};
  if (function->comment) text_print(&printer.text, "// %s\n", function->comment);
  print_line(&printer, 0, function->position, "%s {", signature);
  StringList storage = text_split(unit->arena, text_string(&writer.storage), "\n");
  FOR_EACH (declaration, storage) print_line(&printer, 0, NULL, "%s", declaration);
  if (function->is_recursive)
    print_line(&printer, 1, function->position, "hyb::check_stack(thread, %s);", expression_of_position(&writer, NULL));
  if (function->resets_heap) print_line(&printer, 1, function->position, "hyb::HeapScope heap_scope(thread);");
  bool ends_with_return = body.statements.count && text_equal(LIST_LAST(body.statements)->text, "return");
  print_sequence(&printer, &body, body.statements.count - ends_with_return, 1);
  print_line(&printer, 0, NULL, "}");
  /* Kernels with joins may take it for a callee, and could not work out their stack if it recursed. */
  if (unit->is_cuda && function->is_continuation && !(function->effects & EFFECT_RECURSION)) keep_apart(&printer);
  text_print(definitions, "%s%s\n", text_string(&printer.text), printer.file ? OWN_LINES_MARK "\n" : "");
  arena_close_scratch(scratch);
}
