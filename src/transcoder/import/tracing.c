/* tracing.c: the calls of KernelTrace. Their gate is plain arithmetic on the build's options, so where level and mask
 * are constants it folds, and the message goes as dead code before anything in it is read.
 * Tests: tests/tracing/ */
#include "import/tracing.h"

#include "types/types.h"
#include "types/universe.h"

typedef struct {
  Instruction *level, *mask, *id;
} Selector;

static Selector selector_of(Builder *builder, Instruction **arguments, bool has_id) {
  Universe *universe = builder->universe;
  return (Selector){build_coerce(builder, arguments[0], universe->int32),
                    build_coerce(builder, arguments[1], universe->int32),
                    has_id ? build_coerce(builder, arguments[2], universe->int64)
                           : build_native(builder, TRACE_ID, 0, universe->int64, NULL, NULL)};
}

static Instruction *also(Builder *builder, Instruction *condition, Opcode comparison, Instruction *value,
                         int64_t bound) {
  return build(builder, OP_AND, condition->type, condition,
               build_compare(builder, comparison, value, build_constant(builder, value->type, bound)));
}

static Instruction *gate(Builder *builder, Selector call) {
  Universe *universe = builder->universe;
  const TraceOptions *options = &builder->program->options.trace;
  Instruction *components = build(builder, OP_AND, universe->int32, call.mask, build_int32(builder, options->mask));
  Instruction *is_on = build_constant(builder, universe->boolean, options->level >= 0);
  is_on = also(builder, is_on, OP_LESS_EQUAL, call.level, options->level);
  is_on = also(builder, is_on, OP_NOT_EQUAL, components, 0);
  if (options->first_id >= 0) is_on = also(builder, is_on, OP_GREATER_EQUAL, call.id, options->first_id);
  if (options->last_id < INT64_MAX) is_on = also(builder, is_on, OP_LESS_EQUAL, call.id, options->last_id);
  if (options->block < 0) return is_on;
  return also(builder, is_on, OP_EQUAL, build_native(builder, TRACE_BLOCK, 0, universe->int64, NULL, NULL),
              options->block);
}

/* this, two counts, level, mask, [id,] out isOn */
static Instruction *start_message(Builder *builder, const Method *method, Instruction **arguments) {
  int last = method->parameters.count - 1;
  Instruction *is_on = gate(builder, selector_of(builder, arguments + 3, last == 6));
  return build_store(builder, build_coerce(builder, arguments[last], method->parameters.items[last]), is_on);
}

/* The folder would fill the log, and make the generated code depend on where the sources are. */
static Instruction *file_name(Builder *builder, Instruction *path) {
  if (path->op != OP_STRING) return path;
  Instruction *name = build_string(builder, "");
  Cursor rest = *name->characters = *path->characters;
  while (cursor_left(&rest) >= 2) {
    uint32_t code = cursor_16(&rest);
    if (code == '/' || code == '\\') *name->characters = rest;
  }
  return name;
}

/* level, mask, [id,] message, file, line */
static Instruction *write_line(Builder *builder, const Method *method, Instruction **arguments) {
  int message = method->parameters.count - 3;
  Selector call = selector_of(builder, arguments, message == 3);
  Instruction *passed[] = {gate(builder, call), call.id, arguments[message], file_name(builder, arguments[message + 1]),
                           arguments[message + 2]};
  return build_call(builder, program_helper(builder->program, "Tracing", "PrintIf", NULL), passed);
}

Instruction *import_tracing(Builder *builder, const Method *method, Instruction **arguments) {
  if (text_equal(method->name, ".ctor") && type_is(method->owner, KERNEL_LIBRARY ".TraceMessage"))
    return start_message(builder, method, arguments);
  if (text_equal(method->name, "Write") && type_is(method->owner, OUR_NAMESPACE ".KernelTrace"))
    return write_line(builder, method, arguments);
  return NULL;
}
