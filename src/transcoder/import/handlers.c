#include "import/handlers.h"

#include "ir/control.h"
#include "ir/exceptions.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

enum { NO_CLAUSE = -1, MOST_HELPER_DEPTH = 3 };

static const IlClause *clause_at(const ControlFlow *flow, int number) {
  return &flow->importer.body.clauses.items[number];
}

static bool try_holds(const IlClause *clause, int index) {
  return index >= clause->try_start && index < clause->try_end;
}

static bool handler_holds(const IlClause *clause, int index) {
  return index >= clause->handler_start && index < clause->handler_end;
}

/* Of the method's code, a function that is one handler or filter has only that. */
static bool is_own_code(const ControlFlow *flow, int index) {
  const Function *function = flow->importer.builder.function;
  if (function->part == PART_WHOLE) return true;
  const IlClause *clause = clause_at(flow, function->clause);
  return function->part == PART_HANDLER ? handler_holds(clause, index)
                                        : index >= clause->filter_start && index < clause->handler_start;
}

/* The innermost, among those from the number `first` on. */
static int live_clause_around(const ControlFlow *flow, int index, int first) {
  for (int i = first; i < flow->importer.body.clauses.count; i++)
    if (flow->handlers[i].record && try_holds(clause_at(flow, i), index)) return i;
  return NO_CLAUSE;
}

static int outer_clause(const ControlFlow *flow, int number) {
  return live_clause_around(flow, clause_at(flow, number)->try_start, number + 1);
}

static Instruction *call_helper(ControlFlow *flow, const char *name, Type *argument, int number) {
  Builder *builder = &flow->importer.builder;
  return build_call(builder, program_helper(builder->program, "Thrown", name, argument),
                    &flow->handlers[number].record);
}

/* The arguments, and then the locals. */
static Instruction **variable_at(Importer *importer, int number) {
  int arguments = importer->arguments.count;
  return number < arguments ? &importer->arguments.items[number] : &importer->locals.items[number - arguments];
}

/* Negative if the instruction names none. */
static int variable_of(const Importer *importer, const IlInstruction *il) {
  if (il_group(il->operation) != IL_GROUP_VARIABLE) return -1;
  bool is_local =
      il->operation == IL_LOAD_LOCAL || il->operation == IL_LOCAL_ADDRESS || il->operation == IL_STORE_LOCAL;
  if (il->operand >= (is_local ? importer->locals : importer->arguments).count) return -1;
  return (int)il->operand + (is_local ? importer->arguments.count : 0);
}

static Instruction *place_in_row(Builder *builder, Instruction *row, int index) {
  row = build_convert(builder, row, type_reference_to(type_reference_to(builder->universe->object)));
  return build(builder, OP_ADVANCE, row->type, row, build_int32(builder, index));
}

typedef LIST(int) Numbers;

static Numbers variables_between(ControlFlow *flow, int start, int end) {
  Numbers variables = {0};
  for (int i = start; i < end; i++) {
    int variable = variable_of(&flow->importer, &flow->importer.body.instructions.items[i]);
    bool is_new = variable >= 0;
    FOR_EACH (other, variables) is_new &= other != variable;
    if (is_new) LIST_PUSH(flow->arena, variables, variable);
  }
  return variables;
}

static Instruction *lend_variables(ControlFlow *flow, const IlClause *clause) {
  Builder *builder = &flow->importer.builder;
  Numbers variables = variables_between(flow, clause->filter_start, clause->handler_start);
  Instruction *row = build_slot(builder, type_reference_to(builder->universe->object), NULL);
  row->integer = variables.count + 1;
  FOR_EACH (variable, variables)
    build_store(builder, place_in_row(builder, row, variable_index), *variable_at(&flow->importer, variable));
  return row;
}

static int start_part(ControlFlow *flow) {
  Importer *importer = &flow->importer;
  Builder *builder = &importer->builder;
  const Function *function = builder->function;
  const IlClause *clause = clause_at(flow, function->clause);
  bool is_filter = function->part == PART_FILTER;
  int start = is_filter ? clause->filter_start : clause->handler_start;
  Numbers variables = variables_between(flow, start, is_filter ? clause->handler_start : clause->handler_end);
  FOR_EACH (number, variables) {
    Instruction **variable = variable_at(importer, number);
    Instruction *address = build_load(builder, place_in_row(builder, function->parameters.items[0], number_index));
    *variable = build_convert(builder, address, (*variable)->type);
  }
  if (il_clause_catches(clause)) importer_push(importer, function->parameters.items[1]);
  return start;
}

Function *import_declare_part(const Function *whole, int clause, FunctionPart part) {
  Universe *universe = whole->program->universe;
  const char *name = text_format(whole->arena, "%s (%s)", whole->name, part == PART_FILTER ? "filter" : "handler");
  Function *function = program_new_function(whole->program, name, universe->elements[ELEMENT_BOOL]);
  function->method = whole->method;
  function->subject = whole->subject;
  function->is_library = whole->is_library;
  function->part = part;
  function->clause = clause;
  function_add_parameter(function, type_reference_to(universe->object), "variables");
  function_add_parameter(function, universe_core_type(universe, "System.Exception"), "exception");
  return function;
}

static Type *caught_type(const ControlFlow *flow, const IlClause *clause) {
  return signature_resolve_type(&flow->importer.scope, clause->caught);
}

/* Debug IL stores the exception in a variable even if nothing reads that. */
static bool looks_at_exception(const ControlFlow *flow, const IlClause *clause) {
  const Importer *importer = &flow->importer;
  const IlInstruction *first = &importer->body.instructions.items[clause->handler_start];
  if (first->operation != IL_STORE_LOCAL) return first->operation != IL_POP;
  FOR_EACH (il, importer->body.instructions)
    if ((il.operation == IL_LOAD_LOCAL || il.operation == IL_LOCAL_ADDRESS) && il.operand == first->operand)
      return true;
  return false;
}

static Instruction *list_clause(ControlFlow *flow, int number, Instruction *outer) {
  Builder *builder = &flow->importer.builder;
  const IlClause *clause = clause_at(flow, number);
  Instruction *entry = build_slot(builder, universe_helper_type(builder->universe, "Thrown+Clause"), "clause");
  Instruction *place = build_thrown_field(builder, entry, "Accepts");
  Instruction *filter = build_draft(builder, OP_MAKE_DELEGATE, place->type->element,
                                    build_constant(builder, builder->universe->object, 0), NULL);
  filter->callee = clause->kind == CLAUSE_FILTER
                       ? import_declare_part(builder->function, number, PART_FILTER)
                       : program_helper(builder->program, "Thrown", "HasType", caught_type(flow, clause));
  build_store(builder, place, build_finish(builder, filter));
  build_store(builder, build_thrown_field(builder, entry, "Outer"), outer);
  if (clause->kind == CLAUSE_FILTER)
    build_store(builder, build_thrown_field(builder, entry, "Variables"), lend_variables(flow, clause));
  return entry;
}

static void list_clauses(ControlFlow *flow) {
  Builder *builder = &flow->importer.builder;
  Type *address = type_reference_to(builder->universe->object);
  Instruction *callers = build_intrinsic(builder, INTRINSIC_OUTER_CLAUSES, address, OPERANDS(NULL));
  for (int i = flow->importer.body.clauses.count - 1; i >= 0; i--) {
    ClauseState *handler = &flow->handlers[i];
    if (!handler->record) continue;
    int outer = outer_clause(flow, i);
    handler->list = outer == NO_CLAUSE ? callers : flow->handlers[outer].list;
    if (il_clause_catches(clause_at(flow, i))) handler->list = list_clause(flow, i, handler->list);
    build_store(builder, build_thrown_field(builder, handler->record, "clauses"), handler->list);
  }
}

/* It has a catch of its own, for filters that throw. */
static bool is_search(const Importer *importer) {
  return importer->method->owner == thrown_type(importer->builder.universe);
}

/* .NET's own catches mostly wrap what they get, and throw that. */
static bool is_live(ControlFlow *flow, int number) {
  const Importer *importer = &flow->importer;
  Function *function = importer->builder.function;
  const IlClause *clause = clause_at(flow, number);
  if (!is_own_code(flow, clause->try_start)) return false;
  if (outer_clause(flow, number) != NO_CLAUSE) return true;
  bool always_catches = !importer->scope.assembly->is_library || is_search(importer);
  if (il_clause_catches(clause) && (always_catches || method_needs(function->program, importer->method, NEED_CATCHES)))
    return true;
  if (method_needs(function->program, importer->method, NEED_CLAUSE + number)) return true;
  LIST_PUSH(function->arena, function->program->idle_clauses, ((IdleClause){function, number}));
  return false;
}

int handlers_start(ControlFlow *flow) {
  Importer *importer = &flow->importer;
  Builder *builder = &importer->builder;
  Function *function = builder->function;
  int start = function->part == PART_WHOLE ? 0 : start_part(flow);
  flow->handlers = NEW_ARRAY(flow->arena, ClauseState, importer->body.clauses.count);
  bool searches = false;
  for (int i = importer->body.clauses.count - 1; i >= 0; i--) {
    const IlClause *clause = clause_at(flow, i);
    if (!is_live(flow, i)) continue;
    function->has_landings = true;
    /* The merge of a local state is in a finally, and its lock should still become atomic operations. */
    if (il_clause_catches(clause) || importer->scope.assembly != builder->universe->kernel_library)
      function->imposed_needs |= NEED_UNLOCKS;
    flow->handlers[i].record = build_slot(builder, thrown_type(builder->universe), "thrown");
    flow->targets[clause->try_start] |= TARGET_FORWARD;
    if (clause->try_end < importer->body.instructions.count) flow->targets[clause->try_end] |= TARGET_FORWARD;
    searches |= clause->kind == CLAUSE_FILTER;
    if (il_clause_catches(clause) && !importer->scope.assembly->is_library) function->imposed_needs |= NEED_CATCHES;
    if (il_clause_catches(clause) && looks_at_exception(flow, clause)) function->imposed_needs |= NEED_OBJECTS;
    /* F# knows a comparison with NaN by the object that it throws. */
    if (il_clause_catches(clause) && text_equal(importer->scope.assembly->name, FSHARP_CORE) &&
        looks_at_exception(flow, clause))
      function->imposed_needs |= NEED_CATCHES;
  }
  if (searches || (function->has_landings && !is_search(importer) &&
                   method_needs(builder->program, importer->method, NEED_SEARCH))) {
    function->imposed_needs |= NEED_CATCHES | NEED_OBJECTS | NEED_SEARCH;
    list_clauses(flow);
  }
  return start;
}

static Label *landing_of(ControlFlow *flow, const Region *region, int number) {
  const IlClause *clause = clause_at(flow, number);
  while (region && !handler_holds(clause_at(flow, region->clause), clause->try_start)) region = region->outer;
  Label **label = (Label **)map_place_pair(flow->arena, &flow->labels, region, &flow->handlers[number]);
  if (*label) return *label;
  *label = NEW(flow->arena, Label);
  Block *entry = block_new(flow->importer.builder.function);
  **label = (Label){.index = clause->handler_start, .region = region, .clause = number, .landing = entry};
  flow->importer.stack.count = 0;
  flow_arrive(flow, entry, *label);
  return *label;
}

static void cover(ControlFlow *flow, const Region *region, int number, int first_block) {
  if (number == NO_CLAUSE) return;
  BlockList all = flow->importer.builder.function->blocks;
  CoveredCode code = {.record = flow->handlers[number].record};
  for (int i = first_block; i < all.count; i++) LIST_PUSH(flow->arena, code.blocks, all.items[i]);
  code.landing = landing_of(flow, region, number)->landing;
  LIST_PUSH(flow->arena, flow->covered, code);
}

void handlers_cover(ControlFlow *flow, const Label *label, int first_block) {
  cover(flow, label->region, live_clause_around(flow, label->index, 0), first_block);
}

void handlers_finish(ControlFlow *flow) {
  FOR_EACH (code, flow->covered) blocks_protect(code.blocks, (Landing){code.record, code.landing});
}

/* A null continuation throws the exception on. */
static Label *copy_of_finally(ControlFlow *flow, const Label *key, Label *continuation, int number) {
  Region **region = (Region **)map_place_pair(flow->arena, &flow->labels, key, clause_at(flow, number));
  if (!*region) *region = NEW(flow->arena, Region);
  **region = (Region){continuation, number, flow->region};
  for (const Region *outer = flow->region; outer; outer = outer->outer)
    if (outer->clause == number) importer_fail(&flow->importer, "a finally handler leads into itself");
  return flow_label_at(flow, *region, clause_at(flow, number)->handler_start);
}

static Instruction *takes_exception(ControlFlow *flow, int number) {
  Builder *builder = &flow->importer.builder;
  Instruction *entry = flow->handlers[number].list;
  if (entry) return import_truth(builder, build_load(builder, build_thrown_field(builder, entry, "IsChosen")));
  Type *type = caught_type(flow, clause_at(flow, number));
  if (type == builder->universe->object || type_is(type, "System.Exception"))
    return build_constant(builder, builder->universe->boolean, true);
  if (type_find_part(type, TYPE_MISSING)) return build_constant(builder, builder->universe->boolean, false);
  return import_truth(builder, call_helper(flow, "Is", type, number));
}

static void explain_cast(Builder *builder, Instruction *record) {
  Type *type = universe_core_type(builder->universe, "System.Type");
  Instruction *found = build_load(builder, build_thrown_field(builder, record, "first"));
  Instruction *wanted = build_load(builder, build_thrown_field(builder, record, "second"));
  build_call(builder, program_helper(builder->program, "Thrown", "ExplainCast", NULL),
             OPERANDS(record, build_convert(builder, found, type), build_convert(builder, wanted, type)));
}

void import_landing(ControlFlow *flow, const Label *label) {
  Builder *builder = &flow->importer.builder;
  int number = label->clause;
  const IlClause *clause = clause_at(flow, number);
  const ClauseState *handler = &flow->handlers[number];
  if (builder->function->imposed_needs & NEED_OBJECTS &&
      method_needs(builder->program, flow->importer.method, NEED_MESSAGES))
    explain_cast(builder, handler->record);
  if (handler->list) call_helper(flow, "Search", NULL, number);
  if (!il_clause_catches(clause)) {
    flow_arrive(flow, builder->block, copy_of_finally(flow, label, NULL, number));
    return;
  }
  Block *declined = build_if(builder, takes_exception(flow, number));
  Type *type = clause->kind == CLAUSE_FILTER ? builder->universe->object : caught_type(flow, clause);
  if (handler->list) call_helper(flow, "Reopen", NULL, number);
  importer_push(&flow->importer, looks_at_exception(flow, clause) && !type_find_part(type, TYPE_MISSING)
                                     ? build_convert(builder, call_helper(flow, "ToException", NULL, number), type)
                                     : build_constant(builder, builder->universe->null, 0));
  flow_go_to(flow, builder->block, clause->handler_start);
  builder->block = declined;
  build_rethrow(builder, handler->record);
  cover(flow, label->region, outer_clause(flow, number), declined->index);
}

void import_leave(ControlFlow *flow, int from, int target) {
  Importer *importer = &flow->importer;
  importer->stack.count = 0;
  if (!is_own_code(flow, target)) {
    build_return(&importer->builder, build_int32(&importer->builder, 0));
    return;
  }
  Label *label = flow_label_at(flow, flow->region, target);
  for (int i = importer->body.clauses.count - 1; i >= 0; i--) {
    const IlClause *clause = clause_at(flow, i);
    if (clause->kind == CLAUSE_FINALLY && try_holds(clause, from) && !try_holds(clause, target))
      label = copy_of_finally(flow, label, label, i);
  }
  flow_arrive(flow, importer->builder.block, label);
}

static void import_rethrow(ControlFlow *flow, int index) {
  Builder *builder = &flow->importer.builder;
  FOR_EACH (clause, flow->importer.body.clauses) {
    if (!il_clause_catches(&clause) || !handler_holds(&clause, index)) continue;
    Instruction *record = flow->handlers[clause_index].record;
    if (record)
      build_rethrow(builder, record);
    else /* this handler is only being looked at */
      build(builder, OP_UNREACHABLE, NULL, NULL, NULL);
    return;
  }
  importer_fail(&flow->importer, "an exception is thrown again outside a catch");
}

void import_handler_end(ControlFlow *flow, int index) {
  Importer *importer = &flow->importer;
  Builder *builder = &importer->builder;
  const Region *region = flow->region;
  IlOperation operation = importer->il->operation;
  if (operation == IL_RETHROW) {
    import_rethrow(flow, index);
  } else if (operation == IL_END_FILTER) {
    if (builder->function->part != PART_FILTER) importer_fail(importer, "a filter ends where none began");
    build_return(builder, import_truth(builder, importer_pop(importer)));
  } else if (!region) {
    if (builder->function->part != PART_HANDLER) importer_fail(importer, "a handler ends outside a finally");
    build_return(builder, build_int32(builder, 0));
  } else if (region->continuation) {
    importer->stack.count = 0;
    flow_arrive(flow, builder->block, region->continuation);
  } else {
    build_rethrow(builder, flow->handlers[region->clause].record);
  }
}

/* What a kernel cannot do is no exception of .NET's, and a catch would hide it. */
static bool is_our_limit(const Importer *importer, const Type *exception) {
  const Universe *universe = exception->universe;
  if (importer->scope.assembly != universe->kernel_library) return false;
  const Type *owner = importer->method->owner;
  return type_is(exception, "System.NotSupportedException") || type_is(owner, KERNEL_LIBRARY ".Output") ||
         type_is(owner, KERNEL_LIBRARY ".Assertions");
}

/* .NET's code goes to great lengths for its messages, so only the type of its exceptions is kept, unless they may wrap
 * one that was caught. */
static bool can_drop_object(const Importer *importer) {
  const Function *function = importer->builder.function;
  if (!function->is_library || importer->scope.assembly == importer->builder.universe->kernel_library) return false;
  bool may_wrap = function->imposed_needs & NEED_OBJECTS;
  FOR_EACH (type, importer->method->parameters) may_wrap |= type_is_exception(type);
  return !may_wrap || !method_needs(function->program, importer->method, NEED_OBJECTS);
}

/* .NET's helpers that make exceptions often declare a base class. Null if only a run can tell. */
static Type *exact_type_of(Instruction *exception, int depth) {
  exception = instruction_strip_casts(exception);
  Type *type = exception->type;
  if (exception->op == OP_NEW_OBJECT ||
      !(type_is(type, "System.Exception") || type_is(type, "System.ArgumentException")))
    return type;
  if (exception->op != OP_CALL || depth == MOST_HELPER_DEPTH) return NULL;
  Function *helper = exception->callee;
  helper->program->prepare(helper);
  if (helper->kind != FUNCTION_METHOD || helper->state != FUNCTION_READY) return NULL;
  Type *exact = NULL;
  FOR_EACH_BLOCK (block, helper) {
    if (block->last->op != OP_RETURN) continue;
    Type *returned = exact_type_of(OPERAND(block->last, 0), depth + 1);
    if (!returned || (exact && exact != returned)) return NULL;
    exact = returned;
  }
  return exact;
}

void import_throw(Importer *importer) {
  Builder *builder = &importer->builder;
  Universe *universe = builder->universe;
  Instruction *exception = importer_pop(importer), *no_message = build_constant(builder, universe->string, 0);
  if (exception->type == universe->object) /* as generic code has it */
    exception = build_convert(builder, exception, universe_core_type(universe, "System.Exception"));
  if (!type_is_exception(exception->type)) {
    build(builder, OP_THROW, NULL, no_message, NULL)->subject =
        universe_core_type(universe, "System.NullReferenceException");
    return;
  }
  if (!builder->function->is_library) build_guard(builder, OP_CHECK_NULL, exception, NULL);
  bool can_drop = can_drop_object(importer);
  Type *exact = can_drop ? exact_type_of(exception, 0) : NULL;
  bool drops = can_drop && !method_needs(builder->program, importer->method, exact ? NEED_MESSAGES : NEED_CATCHES);
  Instruction *throw = build(builder, OP_THROW, NULL, drops ? no_message : exception, NULL);
  throw->subject = exact ? exact : exception->type;
  if (can_drop && !drops) throw->flags = FLAG_FOR_HANDLERS;
  if (is_our_limit(importer, exception->type)) throw->flags = FLAG_UNCATCHABLE;
}
