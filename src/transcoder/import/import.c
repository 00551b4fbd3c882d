/* import.c: a method's variables and positions, and its blocks with the instructions that end them. */
#include "import/import.h"

#include "import/handlers.h"
#include "import/tracing.h"
#include "ir/host_statics.h"
#include "types/attributes.h"
#include "types/constructor_effects.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/universe.h"

#include <string.h>

static void import_branch(ControlFlow *flow, Instruction *condition, int if_true, int if_false) {
  Builder *builder = &flow->importer.builder;
  if (condition->op == OP_CONSTANT) {
    flow_go_to(flow, builder->block, condition->integer ? if_true : if_false);
    return;
  }
  /* The way that comes first in the IL comes first in the C#. */
  bool is_swapped = if_false < if_true;
  if (is_swapped) condition = build(builder, OP_NOT, condition->type, condition, NULL);
  Block *first = block_new(builder->function), *second = block_new(builder->function);
  build_branch(builder, condition, first, second);
  flow_go_to(flow, first, is_swapped ? if_false : if_true);
  flow_go_to(flow, second, is_swapped ? if_true : if_false);
}

static void import_switch(ControlFlow *flow, int next) {
  Builder *builder = &flow->importer.builder;
  const IlInstruction *il = flow->importer.il;
  Instruction *value = build_coerce(builder, importer_pop(&flow->importer), builder->universe->int32);
  if (value->op == OP_CONSTANT) {
    flow_go_to(flow, builder->block,
               value->integer >= 0 && value->integer < il->operand ? il->targets[value->integer] : next);
    return;
  }
  Instruction *choice = build(builder, OP_SWITCH, NULL, value, NULL);
  choice->integer = il->operand;
  choice->cases = NEW_ARRAY(builder->function->arena, int, il->operand);
  Map numbers = {0};
  for (int i = -1; i < il->operand; i++) {
    int target = i < 0 ? next : il->targets[i];
    int **number = (int **)map_place(flow->arena, &numbers, &target, sizeof target);
    if (!*number) {
      *number = NEW(flow->arena, int);
      **number = builder->block->successors.count;
      block_add_edge(builder->block, block_new(builder->function));
      flow_go_to(flow, LIST_LAST(builder->block->successors), target);
    }
    if (i >= 0) choice->cases[i] = **number;
  }
}

static Instruction *pop_condition(Importer *importer) {
  return import_truth(&importer->builder, import_trace_gate(importer_pop(importer)));
}

static void import_terminator(ControlFlow *flow, int index) {
  Importer *importer = &flow->importer;
  Builder *builder = &importer->builder;
  int target = (int)importer->il->operand;
  switch (importer->il->operation) {
  case IL_BRANCH_FALSE: import_branch(flow, pop_condition(importer), index + 1, target); break;
  case IL_BRANCH_TRUE: import_branch(flow, pop_condition(importer), target, index + 1); break;
  case IL_BRANCH_COMPARE: import_branch(flow, import_comparison(importer), target, index + 1); break;
  case IL_SWITCH: import_switch(flow, index + 1); break;
  case IL_JUMP: flow_go_to(flow, builder->block, target); break;
  case IL_LEAVE: import_leave(flow, index, target); break;
  case IL_RETURN:
    build_return(builder, builder->function->result->kind == TYPE_VOID
                              ? NULL
                              : importer_pop_for(importer, builder->function->result));
    break;
  case IL_THROW: import_throw(importer); break;
  default: import_handler_end(flow, index);
  }
}

static void import_block(ControlFlow *flow, Label *label) {
  Importer *importer = &flow->importer;
  const IlInstruction *code = importer->body.instructions.items;
  /* An instruction may consume the next one too, unless that is a label. */
  for (;; importer->il++) {
    int index = (int)(importer->il - code);
    if (index != label->index && flow->targets[index]) {
      flow_go_to(flow, importer->builder.block, index);
      return;
    }
    importer->builder.position = flow->positions[index];
    importer_check_operands(importer);
    if (il_ends_block(importer->il->operation)) {
      import_terminator(flow, index);
      return;
    }
    importer->next = flow->targets[index + 1] ? NULL : importer->il + 1;
    import_instruction(importer);
    if (label->block->last && instruction_is_terminator(label->block->last)) return;
  }
}

static void mark_targets(ControlFlow *flow) {
  IlBody *body = &flow->importer.body;
  flow->targets = NEW_ARRAY(flow->arena, uint8_t, body->instructions.count);
  FOR_EACH (il, body->instructions) {
    int count = il.targets ? (int)il.operand : il_has_target(il.operation);
    for (int i = 0; i < count; i++) {
      int target = il.targets ? il.targets[i] : (int)il.operand;
      flow->targets[target] |= target > il_index ? TARGET_FORWARD : TARGET_BACKWARD;
    }
  }
}

static const Position *new_position(const Method *method, const char *name, const SequencePoint *point) {
  Position *position = NEW(method->owner->universe->arena, Position);
  *position = point ? (Position){point->file, name, point->line, point->column}
                    : (Position){method->owner->assembly->image.file.path, name, 0, 0};
  return position;
}

static SequencePoints points_of(const Method *method) {
  const Pdb *pdb = method->owner->assembly->pdb;
  return pdb ? pdb_sequence_points(method->owner->universe->arena, pdb, method->token) : (SequencePoints){0};
}

/* The body of an async method or an iterator is in its state machine. */
static const SequencePoint *first_point_of_machine(const Method *method) {
  static const char *const kinds[] = {COMPILER_ATTRIBUTE("AsyncStateMachine"),
                                      COMPILER_ATTRIBUTE("IteratorStateMachine"),
                                      COMPILER_ATTRIBUTE("AsyncIteratorStateMachine")};
  Assembly *assembly = method->owner->assembly;
  for (int i = 0; i < COUNT_OF(kinds); i++) {
    AttributeList attributes = attributes_find(assembly, method->token, kinds[i]);
    const char *name = attributes.count ? attribute_text(attributes.items, 0, "StateMachineType") : NULL;
    const Type *machine = name ? assembly_find_type(assembly, name) : NULL;
    TokenList steps =
        machine && machine->assembly == assembly ? type_methods_named(machine, "MoveNext") : (TokenList){0};
    if (steps.count) return pdb_sequence_points(assembly->universe->arena, assembly->pdb, steps.items[0]).items;
  }
  return NULL;
}

/* A method without a body has no line, so it gets that of the nearest one in its type. */
static const SequencePoint *first_point_nearby(const Method *method) {
  const Assembly *assembly = method->owner->assembly;
  TokenRange tokens = type_method_tokens(method->owner);
  const SequencePoint *nearest = NULL;
  for (Token token = tokens.first; token < tokens.end && !(nearest && token > method->token); token++) {
    SequencePoints points = pdb_sequence_points(assembly->universe->arena, assembly->pdb, token);
    if (points.count) nearest = points.items;
  }
  return nearest;
}

const Position *import_method_position(const Method *method) {
  const SequencePoint *point = points_of(method).items;
  if (!point && method->token && method->owner->assembly->pdb)
    point = method_address(method) ? first_point_of_machine(method) : first_point_nearby(method);
  return new_position(method, method_display_name(method), point);
}

const Position *import_position_at(const Method *method, uint32_t offset) {
  SequencePoints points = points_of(method);
  const SequencePoint *point = points.items;
  for (int i = 0; i < points.count && points.items[i].offset <= offset; i++) point = &points.items[i];
  return new_position(method, method_display_name(method), point);
}

static void find_positions(ControlFlow *flow) {
  Importer *importer = &flow->importer;
  Function *function = importer->builder.function;
  flow->positions = NEW_ARRAY(flow->arena, const Position *, importer->body.instructions.count);
  if (function->is_library) return;
  SequencePoints points = points_of(importer->method);
  const Position *position = function->position;
  int next = 0;
  FOR_EACH (il, importer->body.instructions) {
    for (; next < points.count && points.items[next].offset <= il.offset; next++)
      position = new_position(importer->method, function->name, &points.items[next]);
    flow->positions[il_index] = position;
  }
}

static void declare_variables(Importer *importer) {
  Builder *builder = &importer->builder;
  Function *function = builder->function;
  Method *method = importer->method;
  if (method_drops_this(method))
    LIST_PUSH(function->arena, importer->arguments, build_slot(builder, method->owner, NULL));
  /* Those of a handler or filter only stand in for the method's. */
  InstructionList parameters =
      (function->part == PART_WHOLE ? function : program_function(builder->program, method))->parameters;
  FOR_EACH (parameter, parameters) {
    LIST_PUSH(function->arena, importer->arguments, build_slot(builder, parameter->type, parameter->text));
    if (function->part != PART_WHOLE) continue;
    if (parameter_index == 0 && method->signature.has_this && !method_drops_this(method))
      parameter->flags |= FLAG_NOT_NULL;
    parameter->variable = LIST_LAST(importer->arguments);
    build_store(builder, LIST_LAST(importer->arguments), parameter);
  }
  if (!importer->body.locals) return;
  Assembly *assembly = importer->scope.assembly;
  TypeList types =
      signature_read_list(&importer->scope, metadata_blob(assembly->metadata, importer->body.locals, SIGNATURE_BLOB));
  const char **names = NEW_ARRAY(function->arena, const char *, types.count);
  if (assembly->pdb) pdb_local_names(assembly->pdb, method->token, names, types.count);
  FOR_EACH (type, types) {
    const char *name = names[type_index];
    LIST_PUSH(function->arena, importer->locals, build_slot(builder, type, name && !strchr(name, '$') ? name : NULL));
  }
}

static void import_body(ControlFlow *flow) {
  Importer *importer = &flow->importer;
  importer->body = il_read(flow->arena, &importer->scope.assembly->image, method_address(importer->method));
  importer->il = importer->body.instructions.items;
  mark_targets(flow);
  find_positions(flow);
  declare_variables(importer);
  if (method_starts_constructor(importer->method) && constructor_effects_of(importer->method->owner))
    build_constructor_check(&importer->builder, importer->method->owner);
  flow_go_to(flow, importer->builder.block, handlers_start(flow));
  for (Label *label = NULL; (label = flow_open_next(flow));) {
    if (label->landing) {
      import_landing(flow, label);
      continue;
    }
    import_block(flow, label);
    handlers_cover(flow, label, label->block->index);
  }
  handlers_finish(flow);
}

bool import_is_users(const Builder *builder) {
  return !builder->function->method->owner->assembly->is_library;
}

void import_function(Function *function) {
  Method *method = function->method;
  ControlFlow flow = {.arena = function->body_arena};
  flow.importer =
      (Importer){.builder = builder_at_end(block_new(function)), .method = method, .scope = method_scope(method)};
  Builder *builder = &flow.importer.builder;
  builder->position = function->position;
  /* A call would have met the substitute already; a delegate or a virtual call has not. */
  bool is_plain_il = method_drops_this(method) || function->is_original || function->part != PART_WHOLE;
  Instruction *result = is_plain_il ? NULL : import_substitute(builder, method, function->parameters.items);
  if (result)
    build_return(builder, result);
  else
    import_body(&flow);
}
