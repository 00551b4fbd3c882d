#include "ir/exceptions.h"

#include "ir/control.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

Type *thrown_type(const Universe *universe) {
  return universe_helper_type((Universe *)universe, "Thrown");
}

Instruction *build_thrown_field(Builder *builder, Instruction *record, const char *name) {
  return build_field(builder, record, type_find_field(record->type->element, name));
}

static void store_part(Builder *builder, Instruction *record, const char *name, Instruction *value) {
  build_store(builder, build_thrown_field(builder, record, name), value);
}

static void copy_part(Builder *builder, Instruction *to, Instruction *from, const char *name) {
  store_part(builder, to, name, build_load(builder, build_thrown_field(builder, from, name)));
}

void build_thrown_copy(Builder *builder, Instruction *to, Instruction *from) {
  static const char *const parts[] = {"position", "listedType", "first", "second", "payload"};
  for (int i = 0; i < COUNT_OF(parts); i++) copy_part(builder, to, from, parts[i]);
}

void build_rethrow(Builder *builder, Instruction *record) {
  Instruction *throw = build(builder, OP_THROW, NULL, record, NULL);
  throw->subject = universe_core_type(builder->universe, "System.Exception");
  throw->flags = FLAG_RETHROW;
}

Instruction *build_listed_exception(Builder *builder, const Instruction *throw) {
  Instruction *number = instruction_copy(builder->function, throw);
  instruction_make_intrinsic(number, INTRINSIC_LISTED_EXCEPTION);
  number->type = builder->universe->int64;
  number->operands.count = number->flags = 0;
  return build_finish(builder, number);
}

bool instruction_can_be_caught(const Instruction *instruction) {
  if (instruction->op == OP_THROW) return !(instruction->flags & FLAG_UNCATCHABLE);
  if (instruction->op == OP_CHECK) return instruction->integer < HYB_FAULT_THROW;
  return opcode_is(instruction->op, CLASS_OPERAND_CHECK) || instruction_has(instruction, PROPERTY_CHECKED);
}

Instruction *call_catcher(const Instruction *call) {
  for (Instruction *next = call->next; next && !instruction_is_call(next); next = next->next)
    if (next->op == OP_CAUGHT) return instruction_strip_casts(OPERAND(next, 0)) == call ? next : NULL;
  return NULL;
}

bool block_raises(const Block *block) {
  for (const Instruction *instruction = block->first; instruction; instruction = instruction->next)
    if (instruction_is_intrinsic(instruction, INTRINSIC_FAULT_POSITION)) return true;
  return false;
}

bool throw_takes_object(const Instruction *throw) {
  const Type *type = throw->operands.count ? LIST_LAST(throw->operands)->type : NULL;
  return type && type->kind == TYPE_CLASS && type != type->universe->string;
}

const char *literal_text(const Instruction *string) {
  return text_from_utf16(string->type->universe->arena, string->characters->at, cursor_left(string->characters) / 2);
}

Instruction *throw_take_message(Instruction *throw) {
  Instruction *message = throw->operands.count ? instruction_strip_casts(OPERAND(throw, 0)) : NULL;
  throw->operands.count = 0;
  if (!message || message->op != OP_STRING) return message && !instruction_is_zero(message) ? message : NULL;
  throw->text = literal_text(message);
  return NULL;
}

void throw_supply_object(Instruction *throw) {
  Builder builder = builder_before(throw);
  if (throw->operands.count != 1 || !instruction_is_zero(OPERAND(throw, 0)) || throw->flags & FLAG_UNCATCHABLE ||
      builder.program->are_handlers_lowered || !method_needs(builder.program, builder.function->method, NEED_OBJECTS))
    return;
  OPERAND(throw, 0) = build(&builder, OP_NEW_OBJECT, throw->subject, NULL, NULL);
  Method *constructor = type_find_method(throw->subject, ".ctor", 0);
  if (constructor) build_call(&builder, program_function(builder.program, constructor), throw->operands.items);
}

static void store_kind(Builder *builder, Instruction *record, Instruction *kind) {
  store_part(builder, record, "kind", kind);
  store_part(builder, record, "position",
             build_intrinsic(builder, INTRINSIC_FAULT_POSITION, builder->universe->int32, OPERANDS(NULL)));
}

static void raise(Builder *builder, Landing landing, Instruction *kind) {
  store_kind(builder, landing.record, kind);
  build_jump(builder, landing.block);
}

static void note_listed_type(Program *program, Type *type) {
  FOR_EACH (known, program->listed_types)
    if (known == type) return;
  LIST_PUSH(program->arena, program->listed_types, type);
}

void raise_expand(Instruction *throw) {
  Builder builder = builder_before(throw);
  instruction_resolve_operands(throw);
  Instruction *record = throw->operands.items[--throw->operands.count];
  throw_supply_object(throw);
  if (throw_takes_object(throw)) {
    store_part(&builder, record, "payload", OPERAND(throw, 0));
    store_kind(&builder, record, build_int32(&builder, THROWN_OBJECT));
  } else {
    Instruction *message = throw_take_message(throw);
    note_listed_type(builder.program, throw->subject);
    store_part(&builder, record, "payload", message ? message : build_constant(&builder, builder.universe->null, 0));
    store_part(&builder, record, "listedType", build_type_constant(&builder, throw->subject));
    store_part(&builder, record, "first", build_listed_exception(&builder, throw));
    store_part(&builder, record, "second", build_int32(&builder, 0));
    store_kind(&builder, record, build_int32(&builder, HYB_FAULT_THROW));
  }
  instruction_remove(throw);
}

static void protect_throw(Builder *builder, Instruction *throw, Landing landing) {
  if (throw->flags & FLAG_RETHROW) {
    copy_part(builder, landing.record, OPERAND(throw, 0), "kind");
    build_thrown_copy(builder, landing.record, OPERAND(throw, 0));
    instruction_remove(throw);
  } else {
    bool may_lose_object = throw_takes_object(throw) && !builder->program->are_handlers_lowered;
    throw->op = OP_RAISE;
    build_add_operand(builder, throw, landing.record);
    if (!may_lose_object) raise_expand(throw);
  }
  builder->before = NULL;
  build_jump(builder, landing.block);
}

/* Leaves the builder in the block for a failure. */
static void require(Builder *builder, Instruction *condition) {
  Block *passed = build_split(builder), *failed = block_new(builder->function);
  build_branch(builder, condition, passed, failed);
  builder->block = failed;
}

static Instruction *differs(Builder *builder, Instruction *value, int64_t constant) {
  return build_compare(builder, OP_NOT_EQUAL, value, build_constant(builder, value->type, constant));
}

static Instruction *as_unsigned(Builder *builder, Instruction *value, int size) {
  return build_convert(builder, value, type_integer(builder->universe, size, true));
}

static Instruction *choose_kind(Builder *builder, Instruction *condition, HybFaultKind if_true, HybFaultKind if_false) {
  return build_select(builder, condition, build_int32(builder, if_true), build_int32(builder, if_false));
}

static void store_values(Builder *builder, Landing landing, Instruction *first, Instruction *second) {
  if (first->type->kind == TYPE_CLASS) first = build(builder, OP_TYPE_ID, builder->universe->int32, first, NULL);
  store_part(builder, landing.record, "first", first);
  store_part(builder, landing.record, "second", second);
}

static void protect_index(Builder *builder, Instruction *array, Instruction *index, Landing landing) {
  int size = type_scalar_size(index->type);
  Instruction *length = build(builder, OP_LENGTH, builder->universe->int32, array, NULL);
  require(builder,
          build_compare(builder, OP_LESS, as_unsigned(builder, index, size), as_unsigned(builder, length, size)));
  store_values(builder, landing, index, length);
  raise(builder, landing, choose_kind(builder, differs(builder, array, 0), HYB_FAULT_INDEX, HYB_FAULT_NULL));
}

static void protect_division(Builder *builder, Instruction *dividend, Instruction *divisor, Landing landing) {
  Type *boolean = builder->universe->boolean;
  Instruction *has_divisor = differs(builder, divisor, 0), *passes = has_divisor;
  if (!type_is_unsigned(divisor->type)) {
    int64_t smallest = type_scalar_size(divisor->type) == sizeof(int64_t) ? INT64_MIN : INT32_MIN;
    Instruction *fits =
        build(builder, OP_OR, boolean, differs(builder, divisor, -1), differs(builder, dividend, smallest));
    passes = build(builder, OP_AND, boolean, has_divisor, fits);
  }
  require(builder, passes);
  raise(builder, landing, choose_kind(builder, has_divisor, HYB_FAULT_OVERFLOW, HYB_FAULT_DIVIDE));
}

static void protect_arithmetic(Builder *builder, Instruction *checked, Landing landing) {
  static const IntrinsicId tests[OPCODE_COUNT] = {[OP_ADD] = INTRINSIC_SUM_FITS,
                                                  [OP_SUBTRACT] = INTRINSIC_DIFFERENCE_FITS,
                                                  [OP_MULTIPLY] = INTRINSIC_PRODUCT_FITS,
                                                  [OP_CONVERT] = INTRINSIC_CONVERSION_FITS};
  Opcode op = instruction_unchecked_opcode(checked);
  Instruction *second = op == OP_CONVERT ? build_constant(builder, checked->type, 0) : OPERAND(checked, 1);
  require(builder,
          build_intrinsic(builder, tests[op], builder->universe->boolean, OPERANDS(OPERAND(checked, 0), second)));
  raise(builder, landing, build_int32(builder, HYB_FAULT_OVERFLOW));
  checked->op = op;
  checked->intrinsic = NULL;
}

static void protect_check(Builder *builder, Instruction *check, Landing landing) {
  Instruction *first = OPERAND(check, 0);
  switch (check->op) {
  case OP_CHECK_INDEX: protect_index(builder, first, OPERAND(check, 1), landing); break;
  case OP_CHECK_DIVISION: protect_division(builder, first, OPERAND(check, 1), landing); break;
  case OP_CHECK_NULL:
    require(builder, differs(builder, first, 0));
    raise(builder, landing, build_int32(builder, HYB_FAULT_NULL));
    break;
  default:
    require(builder, first);
    if (check->operands.count > 2) store_values(builder, landing, OPERAND(check, 1), OPERAND(check, 2));
    raise(builder, landing, build_int32(builder, check->integer));
  }
  instruction_remove(check);
}

static void protect_call(Builder *builder, Instruction *call, Landing landing) {
  builder->before = call->next;
  Instruction *has_thrown = build(builder, OP_CAUGHT, builder->universe->boolean, call, landing.record);
  Block *returned = build_split(builder);
  build_branch(builder, has_thrown, landing.block, returned);
}

static void protect(Instruction *instruction, Landing landing) {
  Builder builder = builder_before(instruction);
  instruction_resolve_operands(instruction);
  if (instruction_is_intrinsic(instruction, INTRINSIC_OUTER_CLAUSES))
    instruction_replace(instruction, build_load(&builder, build_thrown_field(&builder, landing.record, "clauses")));
  else if (instruction_is_call(instruction) && !function_is_type_query(instruction->callee) &&
           !call_catcher(instruction))
    protect_call(&builder, instruction, landing);
  else if (!instruction_can_be_caught(instruction))
    return;
  else if (instruction->op == OP_THROW)
    protect_throw(&builder, instruction, landing);
  else if (instruction->op == OP_NATIVE)
    protect_arithmetic(&builder, instruction, landing);
  else
    protect_check(&builder, instruction, landing);
}

/* From the last instruction, so that each split moves only those up to the next. */
void blocks_protect(BlockList blocks, Landing landing) {
  FOR_EACH (block, blocks) {
    for (Instruction *instruction = block->last, *previous = NULL; instruction; instruction = previous) {
      previous = instruction->previous;
      protect(instruction, landing);
    }
  }
}

Landing catcher_remove(Instruction *catcher) {
  Block *block = catcher->block;
  Builder builder = builder_before(catcher);
  /* The branch is gone where both its ways were alike, as with an empty catch. */
  if (block->last->op != OP_BRANCH || instruction_resolve(OPERAND(block->last, 0)) != catcher) {
    builder.before = catcher->next;
    Block *rest = build_split(&builder), *returned = block_new(builder.function);
    build_branch(&builder, catcher, rest, returned);
    builder.block = returned;
    build_jump(&builder, rest);
  }
  Landing landing = {instruction_resolve(OPERAND(catcher, 1)), block_insert_on_edge(block, SUCCESSOR(block, 0))};
  block_jump_to(block, SUCCESSOR(block, 1));
  instruction_remove(catcher);
  return landing;
}

static void **need_place(Program *program, Map *set, const Method *method, int need) {
  const uintptr_t key[] = {(uintptr_t)method, (uintptr_t)need};
  return map_place(program->universe->arena, set, key, sizeof key);
}

bool method_needs(Program *program, const Method *method, int need) {
  *need_place(program, &program->handler_needs->asked, method, need) = program;
  return *need_place(program, &program->handler_needs->found, method, need) != NULL;
}

void method_add_need(Program *program, const Method *method, int need) {
  HandlerNeeds *needs = program->handler_needs;
  void **found = need_place(program, &needs->found, method, need);
  if (!*found && *need_place(program, &needs->asked, method, need)) needs->is_outdated = true;
  *found = needs;
}
