#include "tuning/heavy_rows.h"

#include "ir/graph.h"
#include "passes/clone.h"
#include "tuning/fences.h"
#include "tuning/flatten.h"
#include "tuning/guard_code.h"
#include "tuning/loop_copy.h"
#include "tuning/remarks.h"

/* Whatever the mean, a team keeps no longer row. */
enum { MOST_TRIPS_OF_WARP = 4096, MOST_TRIPS_OF_SMALL_TEAM = 16384 };

static bool can_start_again(Nest *nest, const Loop *loop) {
  if (nest->tree.axis_count != 1 || loop->parent->header) return false;
  FOR_EACH (access, accesses_of(nest).all)
    if (access.writes && instruction_may_reach(access.instruction, loop->entering->last)) return false;
  return true;
}

/* A relay is no quicker in a block, so that takes only rows that stand out. */
static Instruction *pass_heavy_trips(const HeavyRows *heavy, const SharedLoop *shared, Instruction *rows) {
  Builder *builder = &heavy->guard->builder;
  Type *int32 = builder->universe->int32;
  int most = shared->relays ? INT32_MAX : heavy->lanes == WARP_LANES ? MOST_TRIPS_OF_WARP : MOST_TRIPS_OF_SMALL_TEAM;
  Instruction *view = build_intrinsic_draft(builder, INTRINSIC_VIEW_HEAVY_TRIPS, int32);
  build_add_operand(builder, view,
                    rows ? build(builder, OP_LENGTH, int32, guard_value(heavy->guard, rows), NULL)
                         : build_int32(builder, INT32_MAX));
  build_add_operand(builder, view, build_int32(builder, most));
  return nest_pass(heavy->guard->nest, view, "heavy_trips");
}

static Instruction *compare_trips(const Loop *loop, Instruction *heavy_trips) {
  Builder builder = builder_before(block_insert_on_edge(loop->entering, loop->header)->last);
  Instruction *limit = loop_copy_invariant(&builder, loop, loop->trips.limit);
  Instruction *trips = build(&builder, OP_SUBTRACT, limit->type, limit, loop->trips.first);
  return build_compare(&builder, OP_GREATER_EQUAL, trips, heavy_trips);
}

bool heavy_rows_copy_body(HeavyRows *heavy, const SharedLoop *shared, Instruction *rows) {
  Nest *nest = heavy->guard->nest;
  Function *function = nest->function;
  const Loop *loop = shared->batch.loop;
  if ((shared->relays && !rows) || !can_start_again(nest, loop)) return false;
  remark_tuned(nest, loop->header->last->position, "where it is very long, a whole block shares this loop");
  guard_settle(heavy->guard);
  Instruction *heavy_trips = pass_heavy_trips(heavy, shared, rows);
  Function *copy = clone_declaration(function);
  FOR_EACH (parameter, function->parameters) clone_parameter(copy, parameter);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  build_jump(&builder, clone_body(function, copy, copy->parameters.items).items[0]);
  function_order_blocks(copy);

  heavy->is_heavy = compare_trips(loop, heavy_trips);
  builder = builder_before(function->blocks.items[0]->first);
  Block *by_team = build_split(&builder);
  heavy->by_block = clone_body(copy, function, function->parameters.items).items[0];
  build_branch(&builder, build_exact(&builder, OP_EQUAL, heavy_trips, build_int32(&builder, 0)), heavy->by_block,
               by_team);
  function_order_blocks(function);
  nest_refresh(nest);
  heavy->guard->prover.facts = (Map){0};
  return true;
}

void heavy_rows_put_off(const HeavyRows *heavy) {
  Builder builder = builder_before(heavy->is_heavy->next);
  Block *rest = build_split(&builder), *asks = block_new(builder.function), *leaves = block_new(builder.function);
  build_branch(&builder, heavy->is_heavy, asks, rest);
  builder.block = asks;
  Instruction *index = heavy->guard->nest->tree.axes[0]->trips.counter;
  build_branch(&builder,
               build_intrinsic(&builder, INTRINSIC_TEAM_PUT_OFF, builder.universe->boolean,
                               OPERANDS(index, build_int32(&builder, heavy->lanes))),
               leaves, rest);
  builder.block = leaves;
  build_return(&builder, NULL);
}
