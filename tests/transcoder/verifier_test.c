/* The verifier accepts a sound function and rejects each kind of damage. Arguments: .NET's folder, the kernel library.
 */
#include "ir/builder.h"
#include "ir/verify.h"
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

static bool is_accepted(Fixture *fixture, Function *function) {
  jmp_buf stop;
  fixture->diagnostics.stop = &stop;
  bool has_failed = false;
  if (setjmp(stop))
    has_failed = true;
  else
    verify_function(function, "the test");
  fixture->diagnostics.stop = NULL;
  return !has_failed;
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
  fixture.program = (Program){.universe = &fixture.universe, .arena = &fixture.arena};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(accepts_a_sound_function, &fixture),
      cmocka_unit_test_prestate(rejects_a_use_that_is_not_dominated, &fixture),
      cmocka_unit_test_prestate(rejects_mixed_types, &fixture),
      cmocka_unit_test_prestate(rejects_a_short_phi, &fixture),
      cmocka_unit_test_prestate(rejects_an_open_block, &fixture),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
