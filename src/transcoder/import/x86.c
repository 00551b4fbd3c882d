/* x86.c: the instructions of x86-64 up to AVX2, as functions of immintrin.h. */
#include "import/vectors.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <assert.h>
#include <string.h>

#define INTRINSICS "System.Runtime.Intrinsics."

/* How many bytes a row's pointer leads to, besides plain numbers. */
enum { WHOLE = -1, ELEMENT = -2, WIDENED = -3 };
enum { MOST_OPERANDS = 3, XMM_BYTES = 16 };

typedef struct {
  const char *method;
  int traits;
  const char *code;
  int bytes;
  const char *helper;
} X86Operation;

static const X86Operation operations[] = {
#define X86(method, traits, code) {method, traits, code, 0, NULL},
#define X86_MEMORY(method, traits, code, bytes) {method, traits, code, bytes, NULL},
#define X86_HELPER(method, helper) {method, 0, NULL, 0, helper},
#include "import/x86.def"
#undef X86
#undef X86_MEMORY
#undef X86_HELPER
};

/* The classes that have all their methods, and the compilers' names for them. Not all have one for LZCNT. */
static const struct {
  const char *class, *set;
} instruction_sets[] = {
    {"Sse", "sse"},      {"Sse2", "sse2"}, {"Sse3", "sse3"},     {"Ssse3", "ssse3"}, {"Sse41", "sse4.1"},
    {"Sse42", "sse4.2"}, {"Avx", "avx"},   {"Avx2", "avx2"},     {"Fma", "fma"},     {"Bmi1", "bmi"},
    {"Bmi2", "bmi2"},    {"Lzcnt", "bmi"}, {"Popcnt", "popcnt"},
};

static const char *instruction_set_of(const Type *class) {
  if (!text_starts_with(class->full_name, INTRINSICS "X86.")) return NULL;
  const char *name = class->full_name + strlen(INTRINSICS "X86.");
  for (int i = 0; i < COUNT_OF(instruction_sets); i++) {
    if (!text_starts_with(name, instruction_sets[i].class)) continue;
    const char *rest = name + strlen(instruction_sets[i].class);
    if (!*rest || text_equal(rest, "+X64")) return instruction_sets[i].set;
  }
  return NULL;
}

static const char *test_for(const Builder *builder, const char *set) {
  return text_format(builder->program->arena, "HYB_X86_HAS(\"%s\")", set);
}

static Instruction *ask(Builder *builder, const char *test) {
  return vector_intrinsic(builder, test, 0, builder->universe->boolean, OPERANDS(NULL));
}

Instruction *x86_answer(const Call *call) {
  Builder *builder = call->builder;
  const Type *owner = call->method->owner;
  const Method *caller = builder->function->method;
  const char *set = instruction_set_of(owner);
  if (!builder->program->target.has_vectors) return NULL;
  bool is_512 = type_is(owner, INTRINSICS "Vector512"), is_256 = type_is(owner, INTRINSICS "Vector256");
  bool is_vector =
      is_512 || is_256 || type_is(owner, INTRINSICS "Vector128") || type_is(owner, "System.Numerics.Vector");
  if (builder->function->is_library && caller && !text_equal(caller->name, "Crc32C")) {
    /* So Vector256.Exp and its like compute on whole vectors, as they do in .NET. */
    bool is_own = text_starts_with(caller->owner->full_name, INTRINSICS "Vector") ||
                  type_is(caller->owner, "System.Numerics.Vector") ||
                  type_is(caller->owner, "System.Numerics.Vector`1");
    return is_vector && is_own ? build_constant(builder, call->result, true) : NULL;
  }
  if (is_512) return ask(builder, "hyb::x86::prefers_512_bits()");
  if (is_vector) set = is_256 ? "avx2" : "sse2";
  return set ? ask(builder, test_for(builder, set)) : NULL;
}

/* Throws as .NET does if the processor lacks the set, unless the block has seen to that. */
static void require(Builder *builder, const char *set) {
  const char *test = test_for(builder, set);
  Function *helper = program_helper(builder->program, "X86", "Require", NULL);
  for (const Instruction *earlier = builder->block->last; earlier; earlier = earlier->previous) {
    const Instruction *asked = earlier->callee == helper ? OPERAND(earlier, 0) : earlier;
    while (asked->op == OP_CONVERT) asked = OPERAND(asked, 0);
    if (earlier->callee == helper && asked->intrinsic && text_equal(asked->intrinsic->spelling, test)) return;
  }
  build_call(builder, helper, OPERANDS(ask(builder, test)));
}

static const char *elements_name(const Type *element, bool has_sign) {
  if (type_is_float(element)) return element->kind == TYPE_FLOAT32 ? "ps" : "pd";
  return text_format(element->universe->arena, "ep%c%d", has_sign && type_is_unsigned(element) ? 'u' : 'i',
                     8 * type_scalar_size(element));
}

static int widest_number(const Call *call) {
  int bytes = type_is_scalar(call->result) ? type_scalar_size(call->result) : 0;
  FOR_EACH (type, call->method->parameters)
    if (type_is_scalar(type) && type_scalar_size(type) > bytes) bytes = type_scalar_size(type);
  return bytes;
}

static void add_word(Text *text, const Call *call, char word) {
  Type *element = vector_call_element(call);
  int bytes = vector_call_traits(call) & IN_128_BITS ? XMM_BYTES : 2 * XMM_BYTES;
  switch (word) {
  case 'm': text_add(text, bytes == XMM_BYTES ? "_mm_" : "_mm256_"); break;
  case 'e': text_add(text, elements_name(element, true)); break;
  case 't':
  case 'u': text_print(text, "_%s", elements_name(element, word == 'u')); break;
  case 'r': text_print(text, "_%s", elements_name(type_vector_element(call->result), false)); break;
  case 's': text_add(text, element->kind == TYPE_FLOAT32 ? "_ss" : "_sd"); break;
  case 'n': text_print(text, "%d", bytes / type_scalar_size(element)); break;
  case 'z': text_print(text, "%d", type_scalar_size(element)); break;
  case 'b': text_print(text, "%d", 8 * widest_number(call)); break;
  case 'l': text_print(text, "%d", 8 * type_scalar_size(LIST_LAST(call->method->parameters))); break;
  default:
    if (type_is_float(element))
      add_word(text, call, 't');
    else
      text_print(text, "_si%d", 8 * bytes);
  }
}

static void add_code(Text *text, const Call *call, const char *code, int operand_count) {
  static const char *const lists[] = {"()", "(a)", "(a, b)", "(a, b, c)"};
  if (!strpbrk(code, "([")) code = text_format(text->arena, "$m%s%s", code, lists[operand_count]);
  for (; *code; code++) {
    if (*code == '$')
      add_word(text, call, *++code);
    else
      text_add_bytes(text, code, 1);
  }
}

/* What the function of immintrin.h takes for a parameter. */
static const char *operand_type(Type *type) {
  Arena *arena = type->universe->arena;
  Type *element = type_is_address(type) ? type->element : type_vector_element(type);
  if (!element) return text_format(arena, "%sint%d_t", type_is_unsigned(type) ? "u" : "", 8 * type_scalar_size(type));
  const char *suffix = element->kind == TYPE_FLOAT32 ? "" : element->kind == TYPE_FLOAT64 ? "d" : "i";
  return text_format(arena, "__m%d%s", 8 * (type_is_address(type) ? XMM_BYTES : type_layout(type)->size), suffix);
}

/* What is loaded or stored. */
static Type *accessed_type(const Call *call, const X86Operation *row) {
  Universe *universe = call->builder->universe;
  Type *element = vector_call_element(call);
  int bytes = row->bytes;
  if (bytes == WHOLE) return call->result->kind == TYPE_VOID ? LIST_LAST(call->method->parameters) : call->result;
  if (bytes == ELEMENT) return element;
  if (bytes == WIDENED)
    bytes = type_layout(call->result)->size / type_scalar_size(type_vector_element(call->result)) *
            type_scalar_size(element);
  return bytes == XMM_BYTES ? type_instantiate_with(universe_core_type(universe, INTRINSICS "Vector128`1"), element)
                            : type_integer(universe, bytes, true);
}

static Instruction *compute(const Call *call, const X86Operation *row, const char *set, Type *result,
                            Instruction **operands, TypeList types) {
  Text text = {.arena = call->builder->program->arena};
  bool takes_constant = strstr(row->code, ", k") || strstr(row->code, "[k");
  assert(types.count && operands[types.count - 1]);
  if (!takes_constant) {
    text_add(&text, "hyb::x86::run<$type>(");
  } else if (operands[--types.count]->op == OP_CONSTANT) {
    text_print(&text, "hyb::x86::run<$type, $#%d>(", types.count);
  } else {
    text_print(&text, "hyb::x86::run_for<$type>($%d, ", types.count);
  }
  text_print(&text, "HYB_X86(\"%s\", ", set);
  add_code(&text, call, row->code, types.count);
  FOR_EACH (type, types) text_print(&text, ", %s", operand_type(type));
  text_add(&text, ")$rest)");
  return vector_intrinsic(call->builder, text_string(&text), PROPERTY_VECTOR, result, operands);
}

static Instruction *expand_row(const Call *call, const X86Operation *row, const char *set) {
  Builder *builder = call->builder;
  Instruction *operands[MOST_OPERANDS + 1] = {0}, *address = NULL;
  bool is_store = call->result->kind == TYPE_VOID;
  TypeList types = {0};
  FOR_EACH (type, call->method->parameters) {
    Instruction *operand = vector_argument(call, type_index);
    if (type->kind == TYPE_POINTER) {
      address = build_convert(builder, operand, type_pointer_to(accessed_type(call, row)));
      if (is_store) continue;
      operand = build_load(builder, address);
    }
    operands[types.count] = operand;
    LIST_PUSH(builder->function->arena, types, type);
  }
  Type *result = is_store ? accessed_type(call, row) : call->result;
  Instruction *value = row->code ? compute(call, row, set, result, operands, types) : operands[0];
  return is_store ? build_store(builder, address, value) : value;
}

/* Its type arguments are the vector of data and its element, and those of the operand that follows the pointer. */
static Instruction *call_helper(const Call *call, const char *name) {
  Builder *builder = call->builder;
  TypeList parameters = call->method->parameters, arguments = {0};
  Type *data = call->result->kind == TYPE_VOID ? parameters.items[1] : call->result;
  Type *indices = parameters.items[parameters.count > MOST_OPERANDS ? 2 : 1];
  Type *const types[] = {data, type_vector_element(data), indices, type_vector_element(indices)};
  for (int i = 0; i < COUNT_OF(types); i++) LIST_PUSH(builder->universe->arena, arguments, types[i]);
  Method *helper = type_find_method(universe_helper_type(builder->universe, "X86"), name, -1);
  return import_direct_call(builder, method_with_arguments(helper, arguments), call->arguments);
}

Instruction *x86_expand(const Call *call) {
  Builder *builder = call->builder;
  const Type *owner = call->method->owner;
  if (!builder->program->target.has_vectors || !text_starts_with(owner->full_name, INTRINSICS)) return NULL;
  /* Programs take these for granted where vectors are accelerated and x86's instructions are not there. */
  if (text_starts_with(owner->full_name, INTRINSICS "Arm.") || text_starts_with(owner->full_name, INTRINSICS "Wasm.")) {
    build_call(builder, program_helper(builder->program, "X86", "Require", NULL),
               OPERANDS(build_constant(builder, builder->universe->boolean, false)));
    return build_constant(builder, call->result, 0);
  }
  const char *set = instruction_set_of(owner);
  if (!set) return NULL;
  require(builder, set);
  int traits = vector_call_traits(call);
  for (const X86Operation *row = operations; row < operations + COUNT_OF(operations); row++)
    if (text_equal(row->method, call->method->name) && !(row->traits & ~traits))
      return row->helper ? call_helper(call, row->helper) : expand_row(call, row, set);
  return NULL;
}
