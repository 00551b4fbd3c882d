/* profit.c: whether a gang is quicker than its iterations one after another. It is not where most of the work is to
 * gather and scatter, or to take turns. Costs are rough counts of instructions, for 8 lanes on every flavor. */
#include "vectorise/vectoriser.h"

#include "types/layout.h"
#include "types/types.h"

enum { LANES = 8, USUAL_TRIPS = 32 };
/* For a gang, and each word of the value. */
enum { TESTED_COST = 8, WINDOW_COST = 9, GATHER_COST = 32, SCATTER_COST = 48 };
/* What each lane pays on top, where they take turns. */
enum { TURN_COST = 4 };
enum { CARRY_COST = 4, MASK_TEST_COST = 4, DIVISION_COST = 8, ATOMIC_COST = 20, MATHEMATICS_COST = 40 };
/* The C++ compiler vectorises a plain inner loop of scalar code. */
enum { PLAIN_LOOP_GAIN = 4 };
/* A processor runs more scalar instructions at once. And behind a divergent branch some lanes are idle. */
static const double LEAST_GAIN = 1.5, DIVERGENCE_LOSS = 1.5;

typedef struct {
  double scalar, gang; /* of one iteration, and of all lanes */
} Cost;

typedef struct {
  Vectoriser *vectoriser;
  const Uniformity *uniformity;
  const int *strides;
  LoopTree tree;
} Model;

static Cost cost_of_function(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides);

static Cost in_turns(double cost) {
  return (Cost){cost, LANES * (cost + TURN_COST)};
}

static double words_of(Type *type) {
  int size = type->kind == TYPE_VOID ? 0 : type_layout(type)->size;
  return size > 4 ? size / 4.0 : 1;
}

static int address_stride(const Model *model, const Instruction *access) {
  return strides_of_operand(model->uniformity, model->strides, access, 0);
}

static Cost cost_of_access(const Model *model, const Instruction *access) {
  Type *type = OPERAND(access, 0)->type->element;
  int stride = address_stride(model, access), size = type_layout(type)->size;
  double words = words_of(type), scalar = words > 2 ? words / 2 : 1;
  /* Scalar code has it in a register. */
  if (!stride && instruction_address_root(OPERAND(access, 0))->op == OP_SLOT) return (Cost){0, words / 2};
  if (!stride || (stride == size && (type_is_scalar(type) || size <= 4))) return (Cost){scalar, words};
  if (accesses_row_loop(model->uniformity, &model->tree, access)) return (Cost){scalar, WINDOW_COST * words};
  if (usual_strides_are_consecutive(model->uniformity, model->strides, access)) return (Cost){scalar, TESTED_COST};
  bool is_gather = access->op == OP_LOAD && size >= 4;
  return (Cost){scalar, (is_gather ? GATHER_COST : SCATTER_COST) * (type_is_scalar(type) ? scalar : words)};
}

static Cost cost_of_call(const Model *model, const Instruction *call) {
  Vectoriser *vectoriser = model->vectoriser;
  double size = function_size(call->callee);
  if (!uniformity_call_varies(&vectoriser->analysis, model->uniformity, call)) return (Cost){size, size};
  if (prepare_original(vectoriser, call->callee) == call->callee || !schedule_is_possible(call->callee))
    return in_turns(size);
  int *strides = NEW_ARRAY(vectoriser->arena, int, call->operands.count);
  for (int i = 0; i < call->operands.count; i++)
    strides[i] = strides_of_operand(model->uniformity, model->strides, call, i);
  return cost_of_function(vectoriser, uniformity_of_callee(&vectoriser->analysis, model->uniformity, call), strides);
}

static bool is_mathematics(const Instruction *instruction) {
  return instruction_has(instruction, PROPERTY_MASKED) && type_is_float(instruction->type) &&
         !instruction_is_intrinsic(instruction, INTRINSIC_FMA);
}

static double scalar_cost(const Instruction *instruction) {
  Opcode op = instruction->op;
  if (op == OP_PHI || op == OP_JUMP || op == OP_RETURN || opcode_is(op, CLASS_ADDRESS | CLASS_PART) ||
      (op == OP_CONVERT && !type_is_float(instruction->type)))
    return 0;
  if ((opcode_is(op, CLASS_DIVISION) && OPERAND(instruction, 1)->op != OP_CONSTANT) ||
      instruction_is_intrinsic(instruction, INTRINSIC_SQRT))
    return DIVISION_COST;
  return instruction_is_interlocked(instruction) ? ATOMIC_COST : is_mathematics(instruction) ? MATHEMATICS_COST : 1;
}

static bool takes_turns(const Model *model, const Instruction *instruction) {
  if (opcode_is(instruction->op, CLASS_DIVISION))
    return type_is_float(instruction->type) ? instruction->op == OP_REMAINDER : words_of(instruction->type) > 1;
  if (instruction->op != OP_NATIVE) return instruction->op == OP_TYPE_ID || instruction->op == OP_DIMENSION;
  bool is_one_sum = instruction_is_intrinsic(instruction, INTRINSIC_ATOMIC_ADD) && !instruction->users.count &&
                    !address_stride(model, instruction);
  return !instruction->intrinsic->gang_spelling && !is_one_sum &&
         !instruction_is_intrinsic(instruction, INTRINSIC_ADD_TO_TOTAL);
}

static Cost cost_of_instruction(const Model *model, const Instruction *instruction) {
  if (instruction->op == OP_CALL) return cost_of_call(model, instruction);
  if (instruction->op == OP_LOAD || instruction->op == OP_STORE) return cost_of_access(model, instruction);
  double cost = scalar_cost(instruction);
  /* Counting and index arithmetic run in the shadow of the rest. */
  if (model->strides[instruction->id] != STRIDE_VARIES) return (Cost){cost / 2, cost / 2};
  if (takes_turns(model, instruction)) return in_turns(cost);
  if (opcode_is(instruction->op, CLASS_CHECK)) return (Cost){cost, MASK_TEST_COST};
  if (instruction->op == OP_BRANCH) return (Cost){2 * cost, MASK_TEST_COST};
  /* Scalar code waits for each step of a sum. */
  if (instruction->op == OP_PHI && instruction->block->loop == instruction->block && type_is_float(instruction->type))
    return (Cost){CARRY_COST, 0};
  return (Cost){cost, type_is_scalar(instruction->type) ? cost * words_of(instruction->type) : cost};
}

/* It stores along rows, and has no branch, check or call. */
static bool is_plain_loop(const Model *model, const Loop *loop) {
  if (!loop_is_canonical(loop) || loop->blocks.count != 2) return false;
  FOR_EACH_INSTRUCTION (phi, loop->header)
    if (phi->op == OP_PHI && phi != loop->trips.counter && type_is_float(phi->type)) return false;
  bool walks_along_rows = false;
  FOR_EACH_INSTRUCTION (instruction, loop_body(loop)) {
    if (instruction_effects(instruction) & EFFECT_FAULTS || instruction->callee || is_mathematics(instruction))
      return false;
    walks_along_rows |= instruction->flags & FLAG_ALONG_ROW && address_stride(model, instruction);
  }
  return walks_along_rows;
}

static Cost weight_of(const Model *model, const Block *block) {
  const Loop *innermost = loop_of_block(&model->tree, block);
  double runs = 1;
  for (const Loop *loop = innermost; loop; loop = loop->parent) {
    int64_t trips = loop_constant_trips(loop);
    runs *= trips >= 0 ? (double)trips : USUAL_TRIPS;
  }
  return (Cost){innermost && is_plain_loop(model, innermost) ? runs / PLAIN_LOOP_GAIN : runs,
                uniformity_divergence(model->uniformity, block) ? runs * DIVERGENCE_LOSS : runs};
}

/* The first call of a function stands for all those with the same uniform arguments. */
static Cost cost_of_function(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides) {
  Cost **total = (Cost **)map_place_pair(vectoriser->arena, &vectoriser->costs, uniformity, NULL);
  if (*total) return **total;
  Cost *sum = *total = NEW(vectoriser->arena, Cost);
  Model model = {vectoriser, uniformity, strides_find(uniformity, parameter_strides),
                 loop_tree_of(vectoriser->arena, uniformity->function, NULL)};
  FOR_EACH_BLOCK (block, uniformity->function) {
    if (uniformity_must_fault(uniformity, block)) continue;
    Cost weight = weight_of(&model, block);
    FOR_EACH_INSTRUCTION (instruction, block) {
      Cost cost = cost_of_instruction(&model, instruction);
      sum->scalar += weight.scalar * cost.scalar;
      sum->gang += weight.gang * cost.gang;
    }
  }
  return *sum;
}

bool profit_is_likely(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides) {
  Cost cost = cost_of_function(vectoriser, uniformity, parameter_strides);
  return cost.gang * LEAST_GAIN <= cost.scalar * LANES;
}
