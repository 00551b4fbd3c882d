/* operations.c: the text of calls, parallel loops, allocations, checks and faults. */
#include "emit/expression.h"

#include "emit/records.h"
#include "emit/vectors.h"
#include "types/layout.h"
#include "types/types.h"

#include <hybridizer/fault.h>
#include <inttypes.h>
#include <string.h>

static const char *const fault_names[] = {
    [HYB_FAULT_INDEX] = "HYB_FAULT_INDEX",
    [HYB_FAULT_SLICE] = "HYB_FAULT_SLICE",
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

static void add_operands(Writer *writer, Text *list, Instruction *instruction) {
  FOR_EACH (operand, instruction->operands) pretty_list_add(list, expression_at(writer, operand, LEVEL_ANY));
}

/* For a function of this file, whose types are fixed: it is neither a template nor overloaded. */
static void add_converted_operands(Writer *writer, Text *list, Instruction *instruction) {
  FOR_EACH (operand, instruction->operands) pretty_list_add(list, expression_of_assigned(writer, operand).text);
}

static Expression call_function(Writer *writer, const Instruction *call, const Text *arguments) {
  const Function *callee = call->callee;
  Text list = {.arena = writer->arena};
  if (callee->effects & EFFECT_THREAD) pretty_list_add(&list, "thread");
  if (arguments->length) pretty_list_add(&list, arguments->bytes);
  if (!callee->position && callee->effects & EFFECT_FAULTS)
    pretty_list_add(&list, expression_of_position(writer, call->position));
  bool is_entered = call->op == OP_PARALLEL_FOR || callee->stays_out_of_line;
  return expression_call((is_entered ? vectors_entry_name : unit_function_name)(writer->unit, callee), &list);
}

Expression expression_of_helper(Writer *writer, const char *name, Instruction *instruction) {
  int effects = instruction_effects(instruction);
  Text list = {.arena = writer->arena};
  if (effects & (EFFECT_THREAD | EFFECT_FAULTS | EFFECT_OUTPUT)) pretty_list_add(&list, "thread");
  add_operands(writer, &list, instruction);
  if (effects & EFFECT_FAULTS) pretty_list_add(&list, expression_of_position(writer, instruction->position));
  return expression_call(name, &list);
}

static const char *loop_name(const Writer *writer, const Instruction *loop) {
  static const char *const names[] = {[HYB_MODE_FLAT] = "hyb::parallel_for",
                                      [HYB_MODE_STAGED] = "hyb::staged_for",
                                      [HYB_MODE_BLOCKS] = "hyb::grid_for"};
  if (loop->flags & FLAG_NARROW_BODY) return "simd::narrow_for";
  if (loop->flags & FLAG_VECTORISED) return loop->flags & FLAG_SHORT_BODY ? "simd::short_for" : "simd::parallel_for";
  return loop->flags & FLAG_DISTRIBUTED ? names[writer->function->entry->mode] : "hyb::sequential_for";
}

/* What is not a plain variable is computed once, in the list of captures. */
static const char *capture(Writer *writer, Text *captures, Instruction *value, const char *name) {
  const char *text = expression_at(writer, value, LEVEL_ANY);
  if (value->op == OP_CONSTANT || (value->op != OP_SLOT && writer->values[value->id].variable)) return text;
  name = names_local(&writer->unit->names, &writer->scope, name);
  pretty_list_add(captures, text_format(writer->arena, "%s = %s", name, text));
  return name;
}

/* Its scope is one lambda, so the lambdas of a function can share it. */
static const char *lambda_parameter(Writer *writer, const char *wanted, int from_last) {
  void **name =
      map_place_text(writer->arena, &writer->lambda_parameters, text_format(writer->arena, "%d %s", from_last, wanted));
  if (!*name) *name = (void *)names_local(&writer->unit->names, &writer->scope, wanted);
  return *name;
}

/* What an iteration does before it calls the loop's body. */
static const char *iteration_prologue(const Instruction *loop) {
  bool resets = loop->flags & FLAG_RESETS_HEAP && loop->callee->effects & EFFECT_HEAP && !loop->callee->resets_heap;
  if (!resets) return "";
  return loop->flags & FLAG_ESCAPES ? "hyb::HeapScope heap_scope(thread, hyb::Escapes::Spared);" PRETTY_INDENT
                                    : "hyb::HeapScope heap_scope(thread);" PRETTY_INDENT;
}

/* A lambda that calls the function of a loop or a closure. It gets the elements of the views as parameters. */
static const char *lambda_of(Writer *writer, Instruction *loop, Text *views) {
  Arena *arena = writer->arena;
  Text captures = {.arena = arena}, parameters = captures, arguments = captures;
  pretty_list_add(&captures, "=");
  pretty_list_add(&parameters, "hyb::Thread& thread");
  FOR_EACH (parameter, loop->callee->parameters) {
    int operand = instruction_first_argument(loop) + parameter_index;
    Instruction *argument = operand < loop->operands.count ? OPERAND(loop, operand) : NULL;
    if (argument && !instruction_has(argument, PROPERTY_VIEW)) {
      pretty_list_add(&arguments, capture(writer, &captures, argument, parameter->text));
      continue;
    }
    const char *name = lambda_parameter(writer, parameter->text, loop->callee->parameters.count - parameter_index);
    pretty_list_add(&parameters, text_format(arena, "%s %s", cpp_type(writer->unit, parameter->type), name));
    pretty_list_add(&arguments, name);
    if (argument) pretty_list_add(views, expression_at(writer, argument, LEVEL_ANY));
  }
  const char *head = pretty_call(text_format(arena, "[" PRETTY_GROUP("%s") "]", captures.bytes), &parameters);
  const char *call = call_function(writer, loop, &arguments).text;
  const char *start = loop->callee->result->kind == TYPE_VOID ? iteration_prologue(loop) : "return ";
  return pretty_lambda(arena, head, text_format(arena, "%s%s;", start, call));
}

/* What deals the iterations out to the threads; null if the loop itself does. */
static const char *mapping_name(Arena *arena, const Instruction *loop) {
  if (loop->flags & FLAG_VECTORISED && loop->mapping != MAPPING_AS_WRITTEN)
    return text_format(arena, "simd::%s<%s>", loop->mapping == MAPPING_PATCHES ? "patches" : "collapsed",
                       loop->flags & FLAG_SHORT_BODY ? "true" : "false");
  switch (loop->mapping) {
  case MAPPING_COLLAPSED: return text_format(arena, "hyb::collapsed<%d>", loop->depth ? loop->depth : 1);
  case MAPPING_PATCHES: return "hyb::patches";
  case MAPPING_TEAMS: return text_format(arena, "hyb::teams<%d>", loop->width);
  case MAPPING_TILES: return "hyb::tiled";
  default: return loop->width ? text_format(arena, "hyb::wide<%d, %d>", loop->width, loop->depth) : NULL;
  }
}

static const char *loop_body(Writer *writer, Instruction *loop) {
  Text list = {.arena = writer->arena}, views = list;
  const char *lambda = lambda_of(writer, loop, &views), *mapping = mapping_name(writer->arena, loop);
  if (!mapping) return lambda;
  pretty_list_add(&list, lambda);
  if (views.length) pretty_list_add(&list, views.bytes);
  return pretty_call(mapping, &list);
}

static void add_bounds(Writer *writer, Text *list, Instruction *loop) {
  Text axes = {.arena = writer->arena};
  for (int i = 0; i < instruction_first_argument(loop); i += 2) {
    const char *from = expression_at(writer, OPERAND(loop, i), LEVEL_ANY);
    const char *to = expression_at(writer, OPERAND(loop, i + 1), LEVEL_ANY);
    if (loop->mapping != MAPPING_AS_WRITTEN) {
      pretty_list_add(&axes, text_format(writer->arena, "{%s, %s}", from, to));
    } else {
      pretty_list_add(list, from);
      pretty_list_add(list, to);
    }
  }
  if (axes.length) pretty_list_add(list, text_format(writer->arena, "{" PRETTY_GROUP("%s") "}", axes.bytes));
}

static Expression parallel_loop(Writer *writer, Instruction *loop) {
  Text name = {.arena = writer->arena}, list = name;
  pretty_list_add(&list, "thread");
  add_bounds(writer, &list, loop);
  pretty_list_add(&list, loop_body(writer, loop));
  if (loop->mapping == MAPPING_AS_WRITTEN)
    text_print(&name, "%s%s", loop_name(writer, loop), loop->integer == 2 ? "_2d" : "");
  else
    text_add(&name, writer->function->entry->mode == HYB_MODE_FLAT ? "hyb::parallel_nest" : "hyb::staged_nest");
  int stage = unit_stage_number(writer->unit, loop);
  if (stage) text_print(&name, "<%d>", stage);
  return expression_call(name.bytes, &list);
}

static const char *declare_storage(Writer *writer, const Instruction *allocation) {
  Type *type = allocation->type;
  const char *element =
      allocation->op == OP_NEW_OBJECT ? record_of(writer->unit, type)->name : cpp_type(writer->unit, type->element);
  int64_t count = 1;
  FOR_EACH (length, allocation->operands) count *= length->integer ? length->integer : 1;
  if (allocation->integer) /* 1 + its offset in the frame: see world/resumption.h */
    return text_format(writer->arena, "*hyb::in_frame<%s%s>(thread, %" PRId64 ")", element,
                       allocation->op == OP_NEW_OBJECT ? "" : text_format(writer->arena, "[%" PRId64 "]", count),
                       allocation->integer - 1);
  const char *name = names_local(&writer->unit->names, &writer->scope, "storage");
  text_print(&writer->storage, "  %s%s %s", allocation->op == OP_STACK_ALLOCATE ? "alignas(16) " : "", element, name);
  text_print(&writer->storage, allocation->op == OP_NEW_OBJECT ? ";\n" : "[%" PRId64 "];\n", count);
  return name;
}

/* As a template argument: see hybridizer/memory.h. Objects and bytes count as holding pointers anyway. */
static const char *allocation_traits(Arena *arena, const Instruction *allocation) {
  Text traits = {.arena = arena};
  if (allocation->op == OP_NEW_ARRAY && type_layout(allocation->type->element)->has_pointers)
    text_add(&traits, " | hyb::with_pointers");
  if (allocation->flags & FLAG_PINNED) text_add(&traits, " | hyb::pinned");
  if (allocation->flags & FLAG_IN_NURSERY) text_add(&traits, " | hyb::in_nursery");
  if (allocation->flags & FLAG_FOR_LOOPS) text_add(&traits, " | hyb::for_loops");
  return traits.length ? traits.bytes + strlen(" | ") : NULL;
}

static Expression allocate(Writer *writer, Instruction *allocation) {
  Unit *unit = writer->unit;
  Opcode op = allocation->op;
  Type *type = allocation->type;
  bool is_on_stack = allocation->flags & FLAG_ON_STACK;
  Text list = {.arena = writer->arena};
  const char *heap = allocation->flags & FLAG_ESCAPES ? "hyb::Escaping{thread}" : "thread";
  pretty_list_add(&list, is_on_stack ? declare_storage(writer, allocation) : heap);
  if (op == OP_STACK_ALLOCATE && is_on_stack) return expression_call("hyb::stack_bytes", &list);
  if (!is_on_stack) pretty_list_add(&list, expression_of_position(writer, allocation->position));
  if (op != OP_STACK_ALLOCATE) pretty_list_add(&list, unit_type_constant(unit, type));
  add_operands(writer, &list, allocation);
  if (is_on_stack) return expression_call(op == OP_NEW_OBJECT ? "hyb::stack_object" : "hyb::stack_array", &list);
  const char *traits = allocation_traits(writer->arena, allocation);
  if (op == OP_STACK_ALLOCATE)
    return expression_call(traits ? text_format(writer->arena, "hyb::new_bytes<%s>", traits) : "hyb::new_bytes", &list);
  const char *element = op == OP_NEW_OBJECT ? record_of(unit, type)->name : cpp_type(unit, type->element);
  if (traits) element = text_format(writer->arena, "%s, %s", element, traits);
  return expression_call(text_format(writer->arena, "hyb::%s<%s>",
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
    text_print(&list, PRETTY_COMMA "%s%s",
               expression_at(writer, OPERAND(instruction, i), is_object ? LEVEL_POSTFIX : LEVEL_ANY),
               is_object ? "->type_id" : "");
  }
  if (instruction_is_zero(OPERAND(instruction, 0))) return expression_call("hyb::fault", &list);
  return expression_make(writer, LEVEL_ANY, PRETTY_GROUP("if (%s)" PRETTY_INDENT "%s"),
                         expression_of_opposite(writer, OPERAND(instruction, 0)), pretty_call("hyb::fault", &list));
}

const char *expression_of_exception(Writer *writer, const Instruction *throw) {
  const char *name = names_local(&writer->unit->names, &(Map){0}, throw->subject->name);
  return text_format(writer->arena, "/* %s */ %d", name, unit_exception(writer->unit, throw));
}

static Expression throw_exception(Writer *writer, Instruction *throw) {
  Text list = {.arena = writer->arena};
  text_add(&list, "thread");
  if (!(throw->flags & FLAG_RETHROW))
    text_print(&list, ", HYB_FAULT_THROW, %s" PRETTY_COMMA "%s", expression_of_position(writer, throw->position),
               expression_of_exception(writer, throw));
  FOR_EACH (operand, throw->operands) {
    const char *value = expression_at(writer, operand, LEVEL_ANY);
    bool is_object = operand->type->kind == TYPE_CLASS;
    pretty_list_add(&list, is_object ? text_format(writer->arena, "hyb::thrown_object(%s)", value) : value);
  }
  return expression_call(throw->flags & FLAG_RETHROW ? "hyb::rethrow" : "hyb::fault", &list);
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
  case OP_CALL: add_converted_operands(writer, &list, instruction); return call_function(writer, instruction, &list);
  case OP_NATIVE: return expression_of_native(writer, instruction);
  case OP_CLOSURE: return (Expression){.text = lambda_of(writer, instruction, NULL), .level = LEVEL_ANY};
  case OP_PARALLEL_FOR: return parallel_loop(writer, instruction);
  case OP_THROW: return throw_exception(writer, instruction);
  case OP_UNREACHABLE: return (Expression){.text = "__builtin_unreachable()", .level = LEVEL_POSTFIX};
  case OP_RETURN:
    add_converted_operands(writer, &list, instruction);
    return expression_make(writer, LEVEL_ANY, "return%s%s", list.length ? " " : "", text_string(&list));
  default:
    return expression_of_helper(writer, text_format(writer->arena, "hyb::%s", opcode_text(instruction->op)),
                                instruction);
  }
}
