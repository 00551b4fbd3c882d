/* operations.c: the text of calls, parallel loops, allocations, checks and faults. */
#include "emit/expression.h"

#include "emit/records.h"
#include "types/layout.h"
#include "types/types.h"

#include <hybridizer/fault.h>
#include <inttypes.h>

static const char *const fault_names[] = {
    [HYB_FAULT_INDEX] = "HYB_FAULT_INDEX",
    [HYB_FAULT_OVERFLOW] = "HYB_FAULT_OVERFLOW",
    [HYB_FAULT_CAST] = "HYB_FAULT_CAST",
    [HYB_FAULT_ARRAY_TYPE] = "HYB_FAULT_ARRAY_TYPE",
    [HYB_FAULT_UNKNOWN_TYPE] = "HYB_FAULT_UNKNOWN_TYPE",
    [HYB_FAULT_NEEDS_BLOCKS] = "HYB_FAULT_NEEDS_BLOCKS",
    [HYB_FAULT_STATIC_CONSTRUCTOR] = "HYB_FAULT_STATIC_CONSTRUCTOR",
};

const char *expression_of_position(Writer *writer, const Position *position) {
  if (!position) position = writer->function->position;
  return position ? text_format(writer->arena, "%d", unit_position(writer->unit, position)) : "caller_position";
}

static void add(Text *list, const char *item) {
  text_print(list, "%s%s", list->length ? ", " : "", item);
}

static void add_operands(Writer *writer, Text *list, Instruction *instruction, int first) {
  for (int i = first; i < instruction->operands.count; i++)
    add(list, expression_at(writer, OPERAND(instruction, i), LEVEL_ANY));
}

static Expression call_with(Writer *writer, const char *name, const Text *list) {
  return expression_make(writer, LEVEL_POSTFIX, "%s(%s)", name, text_string(list));
}

static Expression call_function(Writer *writer, const Instruction *call, const Text *arguments) {
  const Function *callee = call->callee;
  Text list = {.arena = writer->arena};
  if (callee->effects & EFFECT_THREAD) add(&list, "thread");
  if (arguments->length) add(&list, arguments->bytes);
  if (!callee->position && callee->effects & EFFECT_FAULTS) add(&list, expression_of_position(writer, call->position));
  return call_with(writer, unit_function_name(writer->unit, callee), &list);
}

Expression expression_of_helper(Writer *writer, const char *name, Instruction *instruction) {
  int effects = instruction_effects(instruction);
  Text list = {.arena = writer->arena};
  if (effects & (EFFECT_THREAD | EFFECT_FAULTS | EFFECT_OUTPUT)) add(&list, "thread");
  add_operands(writer, &list, instruction, 0);
  if (effects & EFFECT_FAULTS) add(&list, expression_of_position(writer, instruction->position));
  return call_with(writer, name, &list);
}

static const char *loop_name(const Writer *writer, const Instruction *loop) {
  static const char *const names[] = {
      [HYB_MODE_FLAT] = "parallel_for", [HYB_MODE_STAGED] = "staged_for", [HYB_MODE_BLOCKS] = "grid_for"};
  if (loop->flags & FLAG_NARROW_BODY) return "simd::narrow_for";
  if (loop->flags & FLAG_VECTORISED) return loop->flags & FLAG_SHORT_BODY ? "simd::short_for" : "simd::parallel_for";
  return loop->flags & FLAG_DISTRIBUTED ? names[writer->function->entry->mode] : "sequential_for";
}

/* What is not a plain variable is computed once, in the list of captures. */
static const char *capture(Writer *writer, Text *captures, Instruction *value, const char *name) {
  const char *text = expression_at(writer, value, LEVEL_ANY);
  if (value->op == OP_CONSTANT || (value->op != OP_SLOT && writer->values[value->id].variable)) return text;
  name = names_local(&writer->unit->names, &writer->scope, name);
  text_print(captures, ", %s = %s", name, text);
  return name;
}

/* Its scope is one lambda, so the lambdas of a function can share it. */
static const char *lambda_parameter(Writer *writer, const char *wanted, int from_last) {
  void **name =
      map_place_text(writer->arena, &writer->lambda_parameters, text_format(writer->arena, "%d %s", from_last, wanted));
  if (!*name) *name = (void *)names_local(&writer->unit->names, &writer->scope, wanted);
  return *name;
}

static Expression parallel_loop(Writer *writer, Instruction *loop) {
  Text bounds = {.arena = writer->arena}, captures = bounds, arguments = bounds, indices = bounds, views = bounds;
  int first = instruction_first_argument(loop);
  for (int i = 0; i < first; i++) add(&bounds, expression_at(writer, OPERAND(loop, i), LEVEL_ANY));
  FOR_EACH (parameter, loop->callee->parameters) {
    Instruction *argument =
        first + parameter_index < loop->operands.count ? OPERAND(loop, first + parameter_index) : NULL;
    bool is_view = argument && instruction_has(argument, PROPERTY_VIEW), is_captured = argument && !is_view;
    const char *name =
        is_captured ? capture(writer, &captures, argument, parameter->text)
                    : lambda_parameter(writer, parameter->text, loop->callee->parameters.count - parameter_index);
    if (!is_captured) text_print(&indices, ", %s %s", cpp_type(writer->unit, parameter->type), name);
    if (is_view) text_print(&views, ", %s", expression_at(writer, argument, LEVEL_ANY));
    add(&arguments, name);
  }
  bool resets = loop->flags & FLAG_RESETS_HEAP && loop->callee->effects & EFFECT_HEAP && !loop->callee->resets_heap;
  const char *scope = loop->flags & FLAG_ESCAPES ? "hyb::HeapScope heap_scope(thread, hyb::Escapes::Spared); "
                                                 : "hyb::HeapScope heap_scope(thread); ";
  const char *body = text_format(writer->arena, "[=%s](hyb::Thread& thread%s) { %s%s; }", text_string(&captures),
                                 indices.bytes, resets ? scope : "", call_function(writer, loop, &arguments).text);
  if (loop->width)
    body = text_format(writer->arena, "hyb::wide<%d, %d>(%s%s)", loop->width, loop->depth, body, text_string(&views));
  int stage = unit_stage_number(writer->unit, loop);
  return expression_make(writer, LEVEL_ANY, "%s%s%s%s(thread, %s, %s)",
                         loop->flags & FLAG_VECTORISED ? "" : "hyb::", loop_name(writer, loop),
                         loop->integer == 2 ? "_2d" : "", stage ? text_format(writer->arena, "<%d>", stage) : "",
                         bounds.bytes, body);
}

static const char *declare_storage(Writer *writer, const Instruction *allocation) {
  Type *type = allocation->type;
  const char *element =
      allocation->op == OP_NEW_OBJECT ? record_of(writer->unit, type)->name : cpp_type(writer->unit, type->element);
  const char *name = names_local(&writer->unit->names, &writer->scope, "storage");
  int64_t count = 1;
  FOR_EACH (length, allocation->operands) count *= length->integer ? length->integer : 1;
  text_print(&writer->storage, "  %s%s %s", allocation->op == OP_STACK_ALLOCATE ? "alignas(16) " : "", element, name);
  text_print(&writer->storage, allocation->op == OP_NEW_OBJECT ? ";\n" : "[%" PRId64 "];\n", count);
  return name;
}

static Expression allocate(Writer *writer, Instruction *allocation) {
  Unit *unit = writer->unit;
  Opcode op = allocation->op;
  Type *type = allocation->type;
  bool is_on_stack = allocation->flags & FLAG_ON_STACK;
  Text list = {.arena = writer->arena};
  const char *heap = allocation->flags & FLAG_ESCAPES ? "hyb::Escaping{thread}" : "thread";
  add(&list, is_on_stack ? declare_storage(writer, allocation) : heap);
  if (op == OP_STACK_ALLOCATE && is_on_stack) return call_with(writer, "hyb::stack_bytes", &list);
  if (!is_on_stack) add(&list, expression_of_position(writer, allocation->position));
  if (op != OP_STACK_ALLOCATE) add(&list, unit_type_constant(unit, type));
  add_operands(writer, &list, allocation, 0);
  if (is_on_stack) return call_with(writer, op == OP_NEW_OBJECT ? "hyb::stack_object" : "hyb::stack_array", &list);
  if (op == OP_STACK_ALLOCATE) return call_with(writer, "hyb::new_bytes", &list);
  const char *element = op == OP_NEW_OBJECT ? record_of(unit, type)->name : cpp_type(unit, type->element);
  return call_with(writer,
                   text_format(writer->arena, "hyb::%s<%s>",
                               op == OP_SHARED_ALLOCATE         ? "shared_array"
                               : type == type->universe->string ? "new_string"
                                                                : opcode_text(op),
                               element),
                   &list);
}

static Expression check(Writer *writer, Instruction *instruction) {
  Text list = {.arena = writer->arena};
  text_print(&list, "thread, %s, %s", fault_names[instruction->integer],
             expression_of_position(writer, instruction->position));
  for (int i = 1; i < instruction->operands.count; i++) {
    bool is_object = OPERAND(instruction, i)->type->kind == TYPE_CLASS;
    text_print(&list, ", %s%s", expression_at(writer, OPERAND(instruction, i), is_object ? LEVEL_POSTFIX : LEVEL_ANY),
               is_object ? "->type_id" : "");
  }
  if (instruction_is_zero(OPERAND(instruction, 0))) return call_with(writer, "hyb::fault", &list);
  return expression_make(writer, LEVEL_ANY, "if (%s) hyb::fault(%s)",
                         expression_of_opposite(writer, OPERAND(instruction, 0)), list.bytes);
}

static Expression throw_exception(Writer *writer, Instruction *throw) {
  Text list = {.arena = writer->arena};
  const char *name = names_local(&writer->unit->names, &(Map){0}, throw->subject->name);
  text_print(&list, "thread, HYB_FAULT_THROW, %s, /* %s */ %d", expression_of_position(writer, throw->position), name,
             unit_exception(writer->unit, throw->subject, throw->text));
  add_operands(writer, &list, throw, 0);
  return call_with(writer, "hyb::fault", &list);
}

Expression expression_of_operation(Writer *writer, Instruction *instruction) {
  Text list = {.arena = writer->arena};
  switch (instruction->op) {
  case OP_NEW_OBJECT:
  case OP_NEW_ARRAY:
  case OP_STACK_ALLOCATE:
  case OP_SHARED_ALLOCATE: return allocate(writer, instruction);
  case OP_BARRIER:
    if (instruction->flags & FLAG_UNWATCHED) return (Expression){.text = "__syncthreads()", .level = LEVEL_POSTFIX};
    return expression_of_helper(writer, "hyb::sync_threads", instruction);
  case OP_CHECK: return check(writer, instruction);
  case OP_CALL: add_operands(writer, &list, instruction, 0); return call_function(writer, instruction, &list);
  case OP_NATIVE: return expression_of_native(writer, instruction);
  case OP_PARALLEL_FOR: return parallel_loop(writer, instruction);
  case OP_THROW: return throw_exception(writer, instruction);
  case OP_UNREACHABLE: return (Expression){.text = "__builtin_unreachable()", .level = LEVEL_POSTFIX};
  case OP_RETURN:
    add_operands(writer, &list, instruction, 0);
    return expression_make(writer, LEVEL_ANY, "return%s%s", list.length ? " " : "", text_string(&list));
  default:
    return expression_of_helper(writer, text_format(writer->arena, "hyb::%s", opcode_text(instruction->op)),
                                instruction);
  }
}
