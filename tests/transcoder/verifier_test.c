/* The verifier accepts sound functions and rejects each kind of damage. Arguments: .NET's folder, the kernel library.
 */
#include "import/importer.h"
#include "ir/observe.h"
#include "ir/verify.h"
#include "types/attributes.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <cmocka.h>

typedef struct {
  Arena arena;
  Diagnostics diagnostics;
  Universe universe;
  Program program;
} Fixture;

/* if (flag) sum = x + x; return phi(sum, x) */
typedef struct {
  Function *function;
  Instruction *flag, *sum, *phi, *last;
} Sample;

static Sample make_sample(Fixture *fixture) {
  Type *int32 = fixture->universe.int32;
  Sample sample = {.function = program_new_function(&fixture->program, "sample", int32)};
  Instruction *x = function_add_parameter(sample.function, int32, "x");
  sample.flag = function_add_parameter(sample.function, fixture->universe.boolean, "flag");
  Builder builder = builder_at_end(block_new(sample.function));
  Block *arm = block_new(sample.function), *join = block_new(sample.function);
  build_branch(&builder, sample.flag, arm, join);
  builder.block = arm;
  sample.sum = build(&builder, OP_ADD, int32, x, x);
  build_jump(&builder, join);
  builder.block = join;
  sample.phi = build(&builder, OP_PHI, int32, x, sample.sum);
  build_return(&builder, sample.phi);
  sample.last = join->last;
  return sample;
}

static bool passes_check(Fixture *fixture, void (*check)(Function *, const char *), Function *function) {
  jmp_buf stop;
  fixture->diagnostics.stop = &stop;
  bool has_failed = false;
  if (setjmp(stop))
    has_failed = true;
  else
    check(function, "the test");
  fixture->diagnostics.stop = NULL;
  fixture->diagnostics.error_count = 0;
  return !has_failed;
}

static bool is_accepted(Fixture *fixture, Function *function) {
  return passes_check(fixture, verify_function, function);
}

static void accepts_a_sound_function(void **state) {
  assert_true(is_accepted(*state, make_sample(*state).function));
}

static void rejects_a_use_that_is_not_dominated(void **state) {
  Sample sample = make_sample(*state);
  OPERAND(sample.last, 0) = sample.sum;
  assert_false(is_accepted(*state, sample.function));
}

static void rejects_mixed_types(void **state) {
  Sample sample = make_sample(*state);
  OPERAND(sample.sum, 1) = sample.flag;
  assert_false(is_accepted(*state, sample.function));
}

static void rejects_a_short_phi(void **state) {
  Sample sample = make_sample(*state);
  sample.phi->operands.count = 1;
  assert_false(is_accepted(*state, sample.function));
}

static void rejects_an_open_block(void **state) {
  Sample sample = make_sample(*state);
  instruction_remove(sample.last);
  assert_false(is_accepted(*state, sample.function));
}

static void rejects_a_shared_id(void **state) {
  Sample sample = make_sample(*state);
  sample.phi->id = sample.sum->id;
  assert_false(is_accepted(*state, sample.function));
}

#define TYPES(...) ((Type *[]){__VA_ARGS__, NULL})

/* Its operands are parameters of these types. */
static bool accepts_intrinsic(Fixture *fixture, IntrinsicId id, Type *result, Type *const *operands) {
  Sample sample = make_sample(fixture);
  Builder builder = builder_before(sample.last);
  Instruction *native = build_intrinsic(&builder, id, result, OPERANDS(NULL));
  for (; *operands; operands++)
    build_add_operand(&builder, native, function_add_parameter(sample.function, *operands, "operand"));
  return is_accepted(fixture, sample.function);
}

static void holds_an_intrinsic_to_its_row(void **state) {
  Fixture *fixture = *state;
  Type *int32 = fixture->universe.int32, *int64 = fixture->universe.int64, *address = type_reference_to(int32);
  assert_true(accepts_intrinsic(fixture, INTRINSIC_ATOMIC_ADD, int32, TYPES(address, int32)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_ATOMIC_ADD, int32, TYPES(address, int64)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_ATOMIC_ADD, int64, TYPES(address, int32)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_ATOMIC_ADD, int32, TYPES(address)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_ATOMIC_ADD, int32, TYPES(address, int32, int32)));
  /* Its second operand is a template argument. */
  assert_false(accepts_intrinsic(fixture, INTRINSIC_ALIGNED, address, TYPES(address, int32)));
}

static void tells_vectors_from_scalars(void **state) {
  Fixture *fixture = *state;
  Type *single = fixture->universe.elements[ELEMENT_R4], *vector = type_varying_of(single);
  Type *mask = type_varying_of(fixture->universe.boolean);
  assert_true(accepts_intrinsic(fixture, INTRINSIC_SIN, vector, TYPES(vector, mask)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_SIN, vector, TYPES(vector)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_SIN, vector, TYPES(single, mask)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_CBRT, vector, TYPES(vector)));
  assert_true(accepts_intrinsic(fixture, INTRINSIC_GANG_ADD, vector, TYPES(vector, single)));
  assert_false(accepts_intrinsic(fixture, INTRINSIC_GANG_SELECT, vector, TYPES(vector, vector, vector)));
}

static void import_call_of_method(Function *function, const char *step) {
  (void)step;
  Builder builder = builder_at_end(block_new(function));
  FOR_EACH (type, function->method->parameters) function_add_parameter(function, type, "argument");
  assert_non_null(import_library_native(&builder, function->method, function->parameters.items));
}

static void matches_each_native_method_with_a_row(void **state) {
  Fixture *fixture = *state;
  Assembly *library = fixture->universe.kernel_library;
  TokenRange tokens = metadata_all(library->metadata, TABLE_METHOD);
  int count = 0;
  for (Token token = tokens.first; token < tokens.end; token++) {
    if (!attributes_has(library, token, KERNEL_LIBRARY ".NativeAttribute")) continue;
    TypeList arguments = {0};
    while (arguments.count < generic_parameter_count(library, token))
      LIST_PUSH(&fixture->arena, arguments, fixture->universe.int32);
    Type *owner = type_definition(library, metadata_list_owner(library->metadata, TABLE_TYPE, TYPE_METHODS, token));
    Function *caller = program_new_function(&fixture->program, "caller", fixture->universe.nothing);
    caller->method = method_instance(owner, token, arguments);
    assert_true(passes_check(fixture, import_call_of_method, caller));
    count++;
  }
  assert_true(count > 0);
}

static void check_unchanged(Function *function, const char *step) {
  function->program->reached.count = 0;
  LIST_PUSH(function->arena, function->program->reached, function);
  observe_unchanged(function->program, step);
}

static void catches_a_reader_that_writes(void **state) {
  Sample sample = make_sample(*state);
  observe_function(sample.function, "the test");
  assert_true(passes_check(*state, check_unchanged, sample.function));
  sample.sum->flags |= FLAG_NO_OVERFLOW;
  assert_false(passes_check(*state, check_unchanged, sample.function));
}

int main(int count, char **arguments) {
  static Fixture fixture;
  static jmp_buf stop;
  if (count != 3 || setjmp(stop)) return 2;
  fixture.arena.exhausted = &stop;
  fixture.diagnostics = (Diagnostics){.arena = &fixture.arena, .stop = &stop};
  fixture.universe = (Universe){.arena = &fixture.arena,
                                .diagnostics = &fixture.diagnostics,
                                .flavor = "OMP",
                                .framework_directory = arguments[1]};
  universe_open(&fixture.universe, arguments[2]);
  fixture.program = (Program){.universe = &fixture.universe, .arena = &fixture.arena, .options.verifies = true};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(accepts_a_sound_function, &fixture),
      cmocka_unit_test_prestate(rejects_a_use_that_is_not_dominated, &fixture),
      cmocka_unit_test_prestate(rejects_mixed_types, &fixture),
      cmocka_unit_test_prestate(rejects_a_short_phi, &fixture),
      cmocka_unit_test_prestate(rejects_an_open_block, &fixture),
      cmocka_unit_test_prestate(rejects_a_shared_id, &fixture),
      cmocka_unit_test_prestate(holds_an_intrinsic_to_its_row, &fixture),
      cmocka_unit_test_prestate(tells_vectors_from_scalars, &fixture),
      cmocka_unit_test_prestate(matches_each_native_method_with_a_row, &fixture),
      cmocka_unit_test_prestate(catches_a_reader_that_writes, &fixture),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
