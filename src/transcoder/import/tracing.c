/* tracing.c: the calls of KernelTrace. Their gate is plain arithmetic on the build's options, so where level and mask
 * are constants it folds, and the IL of the message is never imported.
 * Tests: tests/tracing/ */
#include "import/tracing.h"

#include "types/types.h"
#include "types/universe.h"

typedef struct {
  Instruction *level, *mask, *id;
} Selector;

/* The compiler passes level and mask to the message and to the call through temporaries. */
static Instruction *last_stored(Instruction *load) {
  if (load->op != OP_LOAD || OPERAND(load, 0)->op != OP_SLOT) return load;
  for (const Instruction *before = load->previous; before; before = before->previous) {
    if (before->op == OP_STORE && OPERAND(before, 0) == OPERAND(load, 0)) return OPERAND(before, 1);
    bool is_other_local = before->op == OP_STORE && OPERAND(before, 0)->op == OP_SLOT;
    if (instruction_effects(before) & EFFECT_WRITES && !is_other_local) break;
  }
  return load;
}

static Selector selector_of(Builder *builder, Instruction **arguments, bool has_id) {
  Universe *universe = builder->universe;
  return (Selector){build_coerce(builder, last_stored(arguments[0]), universe->int32),
                    build_coerce(builder, last_stored(arguments[1]), universe->int32),
                    has_id ? build_coerce(builder, arguments[2], universe->int64)
                           : build_intrinsic(builder, INTRINSIC_TRACE_ID, universe->int64, OPERANDS(NULL))};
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
  return also(builder, is_on, OP_EQUAL,
              build_intrinsic(builder, INTRINSIC_TRACE_BLOCK, universe->int64, OPERANDS(NULL)), options->block);
}

/* this, two counts, level, mask, [id,] out isOn */
static Instruction *start_message(Builder *builder, const Method *method, Instruction **arguments) {
  int last = method->parameters.count - 1;
  Instruction *is_on = gate(builder, selector_of(builder, arguments + 3, last == 6));
  Instruction *flag = build_coerce(builder, arguments[last], method->parameters.items[last]);
  if (flag->op == OP_SLOT) flag->subject = method->owner; /* for import_trace_gate */
  return build_store(builder, flag, is_on);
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

Instruction *import_trace_gate(Instruction *condition) {
  bool is_gate = condition->op == OP_LOAD && OPERAND(condition, 0)->op == OP_SLOT && OPERAND(condition, 0)->subject;
  return is_gate ? last_stored(condition) : condition;
}
