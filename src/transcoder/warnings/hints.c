/* hints.c: code that is right, but slower on a GPU than it need be. */
#include "warnings/warnings.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "warnings/thread_strides.h"
#include "world/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* A GPU fetches this much at a time, so from here on no two threads share a fetch. */
enum { SECTOR_BYTES = 32 };
enum { MOST_EXPRESSION_DEPTH = 16 };

/* The name of the host's array that the address is in, or null for any other memory. */
static const char *host_array_name(const CallContext *context, Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  if (root->op == OP_PARAMETER && context->call) {
    int index = instruction_first_argument(context->call) + (int)root->integer;
    return index < context->call->operands.count ? host_array_name(context->caller, OPERAND(context->call, index))
                                                 : NULL;
  }
  if (root->op == OP_PARAMETER) return root->text;
  if (root->op == OP_STATIC) return source_name(context->function->arena, root->field->name);
  if (root->op != OP_LOAD && root->op != OP_EXTRACT) return NULL;
  const char *holder = host_array_name(context, OPERAND(root, 0));
  const Field *field = OPERAND(root, 0)->field;
  return holder && field && !field->owner->assembly->is_library ? source_name(context->function->arena, field->name)
                                                                : holder;
}

/* Once for each array in a function. */
static void report_stride(CallContext *context, const Instruction *access, Map *reported) {
  Instruction *address = OPERAND(access, 0);
  Stride stride = thread_stride_of(context, address);
  int64_t step = llabs(stride.step);
  if (stride.kind != STRIDE_SYMBOLIC && (step < SECTOR_BYTES || step <= type_layout(address->type->element)->size))
    return;
  const char *name = host_array_name(context, address);
  if (!name || map_get_text(reported, name)) return;
  *map_place_text(context->function->arena, reported, name) = context;
  report_in(context->function, context_position(context, access), DIAGNOSTIC_STRIDE,
            "neighbouring threads %s '%s' %s apart; a GPU is fastest when they take neighbouring elements",
            access->op == OP_LOAD ? "read" : "write", name,
            step ? text_format(context->function->arena, "%" PRId64 " bytes", step) : "a whole row");
}

static void find_strides(CallContext *context, Map *visited) {
  Map reported = {0};
  FOR_EACH_IN_FUNCTION (instruction, context->function) {
    if (instruction->op == OP_LOAD || instruction->op == OP_STORE) report_stride(context, instruction, &reported);
    if (!instruction_is_call(instruction) || !map_add_pair(context->function->arena, visited, instruction, NULL))
      continue;
    CallContext *callee = context_of_call(context, instruction);
    if (callee) find_strides(callee, visited);
  }
}

void hints_report_strides(const EntryPoint *entry) {
  find_strides(context_of_kernel(entry->function, ACROSS_WARP), &(Map){0});
}

static bool is_double_operation(const Instruction *value) {
  bool is_function = value->op == OP_NATIVE || (value->op == OP_CALL && value->callee->is_library);
  return value->type->kind == TYPE_FLOAT64 && (is_function || instruction_is_arithmetic(value));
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
