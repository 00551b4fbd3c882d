/* hints.c: code that is right, but slower on a GPU than it need be. */
#include "warnings/warnings.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "warnings/slope.h"
#include "world/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* A GPU fetches this much at a time, so from here on no two threads share a fetch. */
enum { SECTOR_BYTES = 32 };
enum { MOST_EXPRESSION_DEPTH = 16 };

/* The name of the host's array that the address is in, or null for any other memory. */
static const char *host_array_name(const CallChain *chain, Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  if (root->op == OP_PARAMETER && chain->call) {
    int index = instruction_first_argument(chain->call) + (int)root->integer;
    return index < chain->call->operands.count ? host_array_name(chain->caller, OPERAND(chain->call, index)) : NULL;
  }
  if (root->op == OP_PARAMETER) return root->text;
  if (root->op == OP_STATIC) return source_name(chain->function->arena, root->field->name);
  if (root->op != OP_LOAD && root->op != OP_EXTRACT) return NULL;
  const char *holder = host_array_name(chain, OPERAND(root, 0));
  const Field *field = OPERAND(root, 0)->field;
  return holder && field && !field->owner->assembly->is_library ? source_name(chain->function->arena, field->name)
                                                                : holder;
}

/* Once for each array in a function. */
static void report_stride(CallChain *chain, const Instruction *access, Map *reported) {
  Instruction *address = OPERAND(access, 0);
  Slope slope = slope_of(chain, address);
  int64_t step = llabs(slope.step);
  if (slope.kind != SLOPE_SCALED && (step < SECTOR_BYTES || step <= type_layout(address->type->element)->size)) return;
  const char *name = host_array_name(chain, address);
  if (!name || map_get_text(reported, name)) return;
  *map_place_text(chain->function->arena, reported, name) = chain;
  report_in(chain->function, chain_position(chain, access), DIAGNOSTIC_STRIDE,
            "neighbouring threads %s '%s' %s apart; a GPU is fastest when they take neighbouring elements",
            access->op == OP_LOAD ? "read" : "write", name,
            step ? text_format(chain->function->arena, "%" PRId64 " bytes", step) : "a whole row");
}

static void find_strides(CallChain *chain, Map *visited) {
  Map reported = {0};
  FOR_EACH_IN_FUNCTION (instruction, chain->function) {
    if (instruction->op == OP_LOAD || instruction->op == OP_STORE) report_stride(chain, instruction, &reported);
    if (!instruction_is_call(instruction) || !map_add_pair(chain->function->arena, visited, instruction, NULL))
      continue;
    CallChain *callee = chain_extend(chain, instruction);
    if (callee) find_strides(callee, visited);
  }
}

void hints_report_strides(const EntryPoint *entry) {
  find_strides(chain_start(entry->function, ACROSS_WARP), &(Map){0});
}

static bool is_double_operation(const Instruction *value) {
  bool is_function = value->op == OP_NATIVE || (value->op == OP_CALL && value->callee->is_library);
  return value->type->kind == TYPE_FLOAT64 && (is_function || (value->op >= OP_ADD && value->op <= OP_NEGATE));
}

/* Whether it starts from nothing more exact than floats, integers and literals. A variable of type double is taken as
 * a wish for its precision. */
static bool needs_no_doubles(const Instruction *value, int depth, bool *has_float) {
  if (value->op == OP_CONSTANT || type_is_integer(value->type)) return true;
  if (value->op == OP_CONVERT) {
    *has_float |= OPERAND(value, 0)->type->kind == TYPE_FLOAT32;
    return !value->variable;
  }
  if (!is_double_operation(value) || value->variable || depth > MOST_EXPRESSION_DEPTH) return false;
  FOR_EACH (operand, value->operands)
    if (!needs_no_doubles(operand, depth + 1, has_float)) return false;
  return true;
}

void hints_report_doubles(Function *function) {
  FOR_EACH_IN_FUNCTION (narrowing, function) {
    if (narrowing->op != OP_CONVERT || narrowing->type->kind != TYPE_FLOAT32 || narrowing->via) continue;
    bool has_float = false;
    if (is_double_operation(OPERAND(narrowing, 0)) && needs_no_doubles(OPERAND(narrowing, 0), 0, &has_float) &&
        has_float)
      report_in(function, narrowing->position, DIAGNOSTIC_DOUBLES,
                "this goes from float to float through double arithmetic; use MathF, and literals that end in f");
  }
}
