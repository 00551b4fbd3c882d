#include "tuning/rectangles.h"

#include "loops/dependences.h"
#include "tuning/guard_code.h"
#include "tuning/remarks.h"
#include "types/layout.h"
#include "types/types.h"

enum { LEAST_DEPTH = 3 };

static bool is_deep(const Nest *nest) {
  FOR_EACH (loop, nest->tree.loops) {
    int depth = nest->tree.axis_count;
    for (const Loop *outer = loop; outer->header; outer = outer->parent) depth += loop_constant_trips(outer) < 0;
    if (depth >= LEAST_DEPTH) return true;
  }
  return false;
}

/* The jagged array that this loads a row of, or null. */
static Instruction *table_of(const Nest *nest, const Instruction *load) {
  if (load->op != OP_LOAD || load->type->kind != TYPE_ARRAY || load->type->rank != 1 ||
      !type_is_scalar(load->type->element) || type_layout(load->type->element)->has_pointers ||
      OPERAND(load, 0)->op != OP_ELEMENT)
    return NULL;
  Instruction *table = OPERAND(OPERAND(load, 0), 0);
  return table->op == OP_PARAMETER && table->type->rank == 1 && nest_precedes(nest, table) ? table : NULL;
}

static bool leaves_rows_alone(const MemoryAccesses *accesses) {
  FOR_EACH (access, accesses->all)
    if (access.writes &&
        (access.instruction->op != OP_STORE || type_layout(OPERAND(access.instruction, 1)->type)->has_pointers))
      return false;
  return !accesses->is_ordered;
}

static Instruction *is_alone(Guard *guard) {
  return build_int32(&guard->builder, guard->nest->entry->mode == HYB_MODE_STAGED);
}

static Instruction *add_width(Guard *guard, Instruction *table) {
  Builder *builder = &guard->builder;
  Nest *nest = guard->nest;
  Instruction *width = build_intrinsic(builder, INTRINSIC_ROW_WIDTH, builder->universe->int32,
                                       OPERANDS(guard_value(guard, table), is_alone(guard)));
  Instruction *parameter = nest_pass(nest, width, text_format(nest->arena, "%s_width", nest_name(nest, table)));
  prover_start(&guard->prover);
  range_is_at_least(&guard->prover, range_of(&guard->prover, parameter, (FactList){0}), 1);
  guard_accept(guard);
  return parameter;
}

static void use_width(Instruction *row, Instruction *width) {
  FOR_EACH (user, row->users) {
    if (!user->block || OPERAND(user, 0) != row) continue;
    Builder builder = builder_before(user);
    if (user->op == OP_LENGTH) instruction_replace(user, width);
    if (user->op == OP_CHECK_INDEX && OPERAND(user, 1)->type->kind == TYPE_INT32) {
      Type *uint32 = builder.universe->elements[ELEMENT_U4];
      Instruction *index = OPERAND(user, 1), *limit = build_convert(&builder, width, uint32);
      build_check(&builder, HYB_FAULT_INDEX,
                  build_compare(&builder, OP_LESS, build_convert(&builder, index, uint32), limit), index, width);
      instruction_remove(user);
    }
    if (user->op == OP_CHECK_NULL) instruction_remove(user);
  }
  row->flags |= FLAG_UNWRITTEN;
}

bool rectangles_assume(Guard *guard) {
  Nest *nest = guard->nest;
  MemoryAccesses accesses = accesses_of(nest);
  if (!is_deep(nest) || !leaves_rows_alone(&accesses)) return false;
  StringList names = {0};
  FOR_EACH (access, accesses.all) {
    Instruction *table = table_of(nest, access.instruction);
    if (!table || access.instruction->flags & FLAG_VOLATILE) continue;
    Instruction *width = nest_row_width(nest, table);
    if (!width) LIST_PUSH(nest->arena, names, nest_name(nest, table));
    use_width(access.instruction, width ? width : add_width(guard, table));
  }
  remark_names(nest, "where all rows have one length, a matrix stands for", names);
  return names.count;
}

static void require_once(Guard *guard, Map *asked, IntrinsicId test, Instruction *table, const Instruction *other,
                         Instruction *const *operands) {
  if (map_add_pair(guard->nest->arena, asked, table, other))
    guard_require(guard, build_intrinsic(&guard->builder, test, guard->builder.universe->boolean, operands));
}

static void keep_tables_apart(Guard *guard, Map *asked, Instruction *written, Instruction *other) {
  Instruction *others = written == other ? build_constant(&guard->builder, other->type, 0) : guard_value(guard, other);
  require_once(guard, asked, INTRINSIC_ROWS_ARE_APART, written, other,
               OPERANDS(guard_value(guard, written), others, is_alone(guard)));
}

static bool keep_from_rows(Guard *guard, Map *asked, Instruction *table, const MemoryAccess *access) {
  Extent extent;
  bool is_tight = false;
  if (!access_extent(&guard->prover, access, &extent, &is_tight)) return false;
  guard_accept(guard);
  require_once(guard, asked, INTRINSIC_ROWS_AVOID, table, access->element,
               OPERANDS(guard_value(guard, table), guard_address(guard, extent.base, extent.low),
                        guard_address(guard, extent.base, extent.high), is_alone(guard)));
  return true;
}

bool rectangles_keep_apart(Guard *guard) {
  MemoryAccesses accesses = accesses_of(guard->nest);
  Map asked = {0};
  /* A later step might find where it lies, and then take it to be apart. */
  FOR_EACH (access, accesses.all)
    if (!access.has_invariant_base && !access.field) return false;
  /* Otherwise a table that row_width has given up on would be looked through again. */
  guard_test_so_far(guard);
  FOR_EACH (first, accesses.all) {
    FOR_EACH (second, accesses.all) {
      if (!first.row_width || !(first.writes || second.writes) || !second.has_invariant_base ||
          table_of(guard->nest, second.instruction))
        continue;
      if (second.row_width && first.writes) keep_tables_apart(guard, &asked, first.base, second.base);
      if (!second.row_width && !keep_from_rows(guard, &asked, first.base, &second)) return false;
    }
  }
  return true;
}
