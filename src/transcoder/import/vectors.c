/* vectors.c: the operations that .NET's vectors have on every processor. */
#include "import/vectors.h"

#include "ir/fold_values.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <assert.h>
#include <string.h>

enum { LANES = 4, MOST_OPERANDS = 64, VECTOR128_BYTES = 16 };

typedef struct VectorOperation VectorOperation;
/* The operation on Vector128<float>, from the numbers in its operands. Returns null to decline. */
typedef Instruction *OnNumbers(const Call *call, const VectorOperation *row, Instruction **operands);

/* See vectors.def. */
struct VectorOperation {
  const char *method;
  const char *operands;
  const char *function;
  int traits;
  OnNumbers *on_numbers;
  Opcode operation;
  IntrinsicId intrinsic;
};

Type *vector_call_element(const Call *call) {
  FOR_EACH (type, call->method->parameters) {
    Type *held = type_is_address(type) ? type->element : type;
    if (type_vector_element(held)) return type_vector_element(held);
    if (type->kind == TYPE_POINTER) return held;
  }
  return type_vector_element(call->result);
}

int vector_call_traits(const Call *call) {
  TypeList parameters = call->method->parameters;
  Type *element = vector_call_element(call);
  int traits = type_layout(call->result)->size <= VECTOR128_BYTES ? IN_128_BITS : 0;
  FOR_EACH (type, parameters)
    if (type_layout(type)->size > VECTOR128_BYTES) traits = 0;
  if (parameters.count == 1) traits |= ONE_OPERAND;
  if (parameters.count == 3) traits |= THREE_OPERANDS;
  if (parameters.count && type_vector_element(LIST_LAST(parameters))) traits |= VECTOR_LAST;
  if (metadata_cell(call->builder->universe->core->metadata, TOKEN(TABLE_ASSEMBLY, 1), ASSEMBLY_MAJOR) >= 9)
    traits |= SINCE_NET9;
  if (!element || !type_is_scalar(element)) return traits;
  int size = type_scalar_size(element);
  if (type_is_float(element)) return traits | OF_FLOATING | (size == 4 ? OF_FLOAT : OF_DOUBLE);
  return traits | OF_INTEGERS | (size == 1 ? OF_BYTES : size == 2 ? OF_SHORTS : size == 4 ? OF_INTS : 0);
}

Instruction *vector_argument(const Call *call, int index) {
  return build_coerce(call->builder, call->arguments[index], call->method->parameters.items[index]);
}

Instruction *vector_intrinsic(Builder *builder, const char *spelling, int properties, Type *type,
                              Instruction *const *operands) {
  Intrinsic *row = NEW(builder->program->arena, Intrinsic);
  *row = (Intrinsic){.name = spelling, .spelling = spelling, .properties = properties | PROPERTY_PROCESSOR};
  Instruction *native = build_draft(builder, OP_NATIVE, type, NULL, NULL);
  native->intrinsic = row;
  for (; *operands; operands++) build_add_operand(builder, native, *operands);
  return build_finish(builder, native);
}

static Type *vector4(const Call *call) {
  return universe_core_type(call->builder->universe, "System.Numerics.Vector4");
}

/* Of a Vector128<float>, or of a struct of numbers with zeros after them. A number is in every lane. */
static Instruction *lane_of(const Call *call, Instruction *value, int lane) {
  if (type_is_float(value->type)) return value;
  if (type_vector_element(value->type))
    value = build_intrinsic(call->builder, INTRINSIC_BIT_CAST, vector4(call), OPERANDS(value));
  FieldList fields = type_fields(value->type);
  return lane < fields.count ? build_extract(call->builder, value, fields.items[lane])
                             : build_constant(call->builder, fields.items[0]->type, 0);
}

/* The call's result. `lanes` has room for a null after them. */
static Instruction *from_lanes(const Call *call, Instruction **lanes) {
  Type *type = type_vector_element(call->result) ? vector4(call) : call->result;
  lanes[type_fields(type).count] = NULL;
  Instruction *whole = build_intrinsic(call->builder, INTRINSIC_CONSTRUCT, type, lanes);
  return build_intrinsic(call->builder, INTRINSIC_BIT_CAST, call->result, OPERANDS(whole));
}

static Instruction *compute_lane(const Call *call, const VectorOperation *row, Instruction **operands, int lane) {
  Instruction *numbers[LANES] = {0};
  for (int i = 0; operands[i]; i++) numbers[i] = lane_of(call, operands[i], lane);
  assert(numbers[0]);
  if (row->intrinsic) return build_intrinsic(call->builder, row->intrinsic, numbers[0]->type, numbers);
  return row->operation ? build(call->builder, row->operation, numbers[0]->type, numbers[0], numbers[1]) : numbers[0];
}

static Instruction *each(const Call *call, const VectorOperation *row, Instruction **operands) {
  Instruction *lanes[LANES + 1];
  for (int lane = 0; lane < LANES; lane++) lanes[lane] = compute_lane(call, row, operands, lane);
  return from_lanes(call, lanes);
}

static Instruction *listed(const Call *call, const VectorOperation *row, Instruction **operands) {
  (void)row;
  return from_lanes(call, operands);
}

/* In pairs, as the processor's instructions add. */
static Instruction *summed(const Call *call, const VectorOperation *row, Instruction **operands) {
  Instruction *pairs[2];
  for (int i = 0; i < 2; i++) {
    Instruction *first = compute_lane(call, row, operands, 2 * i);
    pairs[i] = build(call->builder, OP_ADD, call->result, first, compute_lane(call, row, operands, 2 * i + 1));
  }
  return build(call->builder, OP_ADD, call->result, pairs[0], pairs[1]);
}

static Instruction *all_equal(const Call *call, const VectorOperation *row, Instruction **operands) {
  (void)row;
  Builder *builder = call->builder;
  Instruction *all = build_constant(builder, builder->universe->boolean, true);
  for (int lane = 0; lane < LANES; lane++) {
    Instruction *left = lane_of(call, operands[0], lane), *right = lane_of(call, operands[1], lane);
    all = build(builder, OP_AND, all->type, all, build_compare(builder, OP_EQUAL, left, right));
  }
  return all;
}

/* By the method of that name in the kernel library's FourNumbers. */
static Instruction *helped(const Call *call, const VectorOperation *row, Instruction **operands) {
  Builder *builder = call->builder;
  for (int i = 0; operands[i]; i++)
    if (type_vector_element(operands[i]->type))
      operands[i] = build_intrinsic(builder, INTRINSIC_BIT_CAST, vector4(call), OPERANDS(operands[i]));
  Instruction *result =
      build_call(builder, program_helper(builder->program, "FourNumbers", row->method, NULL), operands);
  return build_intrinsic(builder, INTRINSIC_BIT_CAST, call->result, OPERANDS(result));
}

static bool names_lane(const Instruction *index) {
  return index->op == OP_CONSTANT && index->integer >= 0 && index->integer < LANES;
}

/* Reads the element at an index, or replaces it if there is a third operand. */
static Instruction *indexed(const Call *call, const VectorOperation *row, Instruction **operands) {
  if (operands[1] && !names_lane(operands[1])) return helped(call, row, operands);
  int index = operands[1] ? (int)operands[1]->integer : 0;
  if (!operands[2]) return lane_of(call, operands[0], index);
  Instruction *lanes[LANES + 1];
  for (int lane = 0; lane < LANES; lane++) lanes[lane] = lane == index ? operands[2] : lane_of(call, operands[0], lane);
  return from_lanes(call, lanes);
}

/* By indices that come straight from Vector128.Create of constants. */
static Instruction *shuffled(const Call *call, const VectorOperation *row, Instruction **operands) {
  (void)row;
  const Instruction *indices = operands[1];
  bool is_listed = indices->op == OP_CALL ? indices->callee->is_library && indices->callee->method &&
                                                text_equal(indices->callee->method->name, "Create")
                                          : instruction_has(indices, PROPERTY_VECTOR);
  if (!is_listed || indices->operands.count != LANES) return NULL;
  Instruction *lanes[LANES + 1];
  FOR_EACH (index, indices->operands) {
    if (!names_lane(index)) return NULL;
    lanes[index_index] = lane_of(call, operands[0], (int)index->integer);
  }
  return from_lanes(call, lanes);
}

/* The first that fits decides. */
static const VectorOperation operations[] = {
#define OPERATION(method, operands, function, traits) {method, operands, function, traits, NULL, 0, 0},
#define WITH_NUMBERS(method, operands, function, traits, how, operation, intrinsic)                                    \
  {method, operands, function, traits, how, operation, INTRINSIC_##intrinsic},
#include "import/vectors.def"
#undef OPERATION
#undef WITH_NUMBERS
};

static bool takes(const VectorOperation *row, TypeList parameters, const Type *element) {
  bool is_list = *row->operands == '*';
  if (is_list ? parameters.count < 2 : parameters.count != (int)strlen(row->operands)) return false;
  FOR_EACH (type, parameters) {
    char letter = row->operands[is_list ? 0 : type_index];
    bool fits = letter == 'v'   ? type_vector_element(type->kind == TYPE_REFERENCE ? type->element : type) != NULL
                : letter == 'n' ? type_is_scalar(type)
                : letter == 'p' ? struct_is_numbers(type)
                                : type == element;
    if (!fits) return false;
  }
  return true;
}

static bool prefers_numbers(const Call *call, int traits) {
  const Function *caller = call->builder->function;
  if (!(traits & OF_FLOAT) || !(traits & IN_128_BITS)) return false;
  return !call->builder->program->target.has_vectors ||
         (caller->is_library && caller->method &&
          text_starts_with(caller->method->owner->full_name, "System.Numerics."));
}

static Instruction *on_vector(Builder *builder, const char *function, const Type *element, Type *result,
                              Instruction *const *operands) {
  Arena *arena = builder->program->arena;
  int bits = 8 * type_scalar_size(element);
  const char *name = type_is_float(element)
                         ? (element->kind == TYPE_FLOAT32 ? "float" : "double")
                         : text_format(arena, "%sint%d_t", type_is_unsigned(element) ? "u" : "", bits);
  return vector_intrinsic(builder, text_format(arena, "hyb::vectors::%s<$type, %s>($args)", function, name),
                          PROPERTY_VECTOR, result, operands);
}

static Instruction *expand_row(const Call *call, const VectorOperation *row, Type *element, int traits) {
  Builder *builder = call->builder;
  bool on_numbers = row->on_numbers && prefers_numbers(call, traits);
  if (!on_numbers && (!row->function || !builder->program->target.has_vectors)) return NULL;
  Instruction *operands[MOST_OPERANDS + 1] = {0};
  FOR_EACH (type, call->method->parameters) {
    Instruction *argument = vector_argument(call, type_index);
    operands[type_index] = type->kind == TYPE_REFERENCE ? build_load(builder, argument) : argument;
    if (!on_numbers && *row->operands != '*' && row->operands[type_index] == 's')
      operands[type_index] = on_vector(builder, "broadcast", element, call->result, OPERANDS(argument));
  }
  if (on_numbers) return row->on_numbers(call, row, operands);
  if (call->result->kind != TYPE_VOID) return on_vector(builder, row->function, element, call->result, operands);
  /* A method without a result changes its first operand. */
  assert(operands[0]);
  return build_store(builder, vector_argument(call, 0),
                     on_vector(builder, row->function, element, operands[0]->type, operands));
}

Instruction *vectors_expand(const Call *call) {
  const char *owner = call->method->owner->full_name;
  if (!text_starts_with(owner, "System.Runtime.Intrinsics.Vector") && !text_equal(owner, "System.Numerics.Vector") &&
      !text_equal(owner, "System.Numerics.Vector`1"))
    return NULL;
  /* VectorMath and the instances have other methods of the same names, such as Equals. */
  if (text_equal(owner, "System.Runtime.Intrinsics.VectorMath") ||
      (call->method->signature.has_this && !text_equal(call->method->name, ".ctor")))
    return NULL;
  Type *element = vector_call_element(call);
  int traits = element ? vector_call_traits(call) : 0;
  for (const VectorOperation *row = operations; element && row < operations + COUNT_OF(operations); row++) {
    if (!text_equal(row->method, call->method->name) || row->traits & ~traits ||
        !takes(row, call->method->parameters, element))
      continue;
    return expand_row(call, row, element, traits);
  }
  return NULL;
}
