#include "workarounds/misread_indices.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "loops/affine.h"
#include "types/types.h"

/* Two constant terms must be 2^31 apart to go wrong. The margin is for sums and for unrolling. */
enum { LARGE_BITS = 24, MOST_BITS = 64 };

/* What a number may be once calls are inlined and loops unrolled: a constant term, plus multiples of variables. */
typedef enum {
  MAY_BE_CONSTANT = 1 << 0,
  MAY_VARY = 1 << 1,
  HAS_INPUT = 1 << 2,         /* a variable other than the counter of a loop with constant bounds */
  HAS_NEGATIVE_TERM = 1 << 3, /* the constant one */
  HAS_MULTIPLE = 1 << 4,
  HAS_SUBTRACTED = 1 << 5, /* a variable with the factor -1 */
  IS_MISREAD = 1 << 6,
} Trait;

typedef struct {
  int traits;
  int bits; /* of the magnitude of the constant term */
} Shape;

static const Shape input_shape = {.traits = MAY_VARY | HAS_INPUT};

typedef struct Node Node;

/* An operand that an index depends on. */
typedef struct {
  Instruction *user;
  int number;
  Node *source; /* null if it cannot be followed */
} Edge;

struct Node {
  Instruction *value;
  LIST(Edge) inputs;
  LIST(Node *) dependents;
  Shape shape;
  bool is_queued;
};

typedef struct {
  Arena *arena;
  Map nodes;
  Map kernels;    /* the functions that the host calls */
  Map call_sites; /* for a parameter: the InstructionList of its function's calls */
  LIST(Node *) all;
  LIST(Edge) indices;
  LIST(Edge) lengths; /* of new arrays, which may come back in an index */
} Flow;

/* The graph */

static bool can_follow(const Instruction *user, const Instruction *value) {
  const Block *loop = value->block ? value->block->loop : NULL;
  /* Compilers work out what a counter ends with, as a multiple of the number of iterations. */
  if (loop && !block_is_in_loop(user->block, loop)) return false;
  if (value->op == OP_CONVERT) return type_is_integer(OPERAND(value, 0)->type);
  /* No factor of an unsigned byte or short is negative, and no constant large. */
  if (type_is_unsigned(value->type) && type_scalar_size(value->type) < 4) return true;
  if (instruction_is_intrinsic(value, INTRINSIC_TEAM_LANE)) return true;
  return value->op != OP_LOAD && value->op != OP_EXTRACT && value->op != OP_NATIVE;
}

static Edge edge_from(Flow *flow, Instruction *user, int number) {
  Edge edge = {.user = user, .number = number};
  Instruction *value = OPERAND(user, number);
  if (type_is_integer(value->type) && value->type->kind != TYPE_BOOL && !can_follow(user, value)) return edge;
  Node **node = (Node **)map_place_pair(flow->arena, &flow->nodes, value, NULL);
  if (!*node) {
    *node = NEW(flow->arena, Node);
    (*node)->value = value;
    LIST_PUSH(flow->arena, flow->all, *node);
  }
  edge.source = *node;
  return edge;
}

static void add_input(Flow *flow, Node *node, Instruction *user, int number) {
  Edge edge = edge_from(flow, user, number);
  LIST_PUSH(flow->arena, node->inputs, edge);
  if (edge.source) LIST_PUSH(flow->arena, edge.source->dependents, node);
}

static void add_arguments(Flow *flow, Node *node) {
  const InstructionList *calls = map_get_pair(&flow->call_sites, node->value, NULL);
  if (!calls || map_get_pair(&flow->kernels, calls->items[0]->callee, NULL)) node->shape = input_shape;
  if (!calls) return;
  const InstructionList *parameters = &calls->items[0]->callee->parameters;
  int place = 0;
  while (parameters->items[place] != node->value) place++;
  FOR_EACH (call, *calls) {
    int number = instruction_first_argument(call) + place;
    if (number < call->operands.count) {
      add_input(flow, node, call, number);
      continue;
    }
    /* The index of a parallel loop, which on one thread counts up from a bound. */
    node->shape = input_shape;
    for (int axis = 0; axis < call->integer && !(call->flags & FLAG_DISTRIBUTED); axis++)
      add_input(flow, node, call, 2 * axis);
  }
}

static void add_inputs(Flow *flow, Node *node) {
  Instruction *value = node->value;
  if (!type_is_integer(value->type)) return;
  if (value->op == OP_PARAMETER) {
    add_arguments(flow, node);
  } else if (value->op == OP_CALL) {
    FOR_EACH_BLOCK (block, value->callee)
      if (block->last->op == OP_RETURN) add_input(flow, node, block->last, 0);
  } else if (value->type->kind != TYPE_BOOL && (value->op == OP_PHI || opcode_is(value->op, CLASS_COMPUTATION))) {
    for (int i = value->op == OP_SELECT; i < value->operands.count; i++) add_input(flow, node, value, i);
  }
}

/* As a guard's addresses are. */
static bool is_only_compared(const Instruction *address) {
  FOR_EACH (user, address->users)
    if (user->op != OP_NATIVE || user->type->kind != TYPE_BOOL || instruction_effects(user)) return false;
  return true;
}

static void add_roots(Flow *flow, Instruction *user) {
  bool is_indexed = user->op == OP_ELEMENT || user->op == OP_ADVANCE;
  if (is_indexed && !is_only_compared(user)) LIST_PUSH(flow->arena, flow->indices, edge_from(flow, user, 1));
  if (user->op == OP_CONVERT && type_is_address(user->type) && type_is_integer(OPERAND(user, 0)->type))
    LIST_PUSH(flow->arena, flow->indices, edge_from(flow, user, 0));
  if (user->op == OP_NATIVE && user->operands.count && OPERAND(user, 0)->type->kind == TYPE_ARRAY) {
    /* A function of the headers may index it. */
    FOR_EACH (number, user->operands)
      if (type_is_integer(number->type)) LIST_PUSH(flow->arena, flow->indices, edge_from(flow, user, number_index));
  }
  if (user->op != OP_NEW_ARRAY && user->op != OP_SHARED_ALLOCATE) return;
  FOR_EACH (length, user->operands)
    if (type_is_integer(length->type)) LIST_PUSH(flow->arena, flow->lengths, edge_from(flow, user, length_index));
}

static void add_call_site(Flow *flow, Instruction *call) {
  FOR_EACH (parameter, call->callee->parameters) {
    InstructionList **calls = (InstructionList **)map_place_pair(flow->arena, &flow->call_sites, parameter, NULL);
    if (!*calls) *calls = NEW(flow->arena, InstructionList);
    LIST_PUSH(flow->arena, **calls, call);
  }
}

/* The shapes */

static bool is_hidden(const Edge *edge) {
  return !edge->source || edge->source->shape.traits & IS_MISREAD;
}

static Shape shape_at(const Node *node, int number) {
  const Edge *edge = &node->inputs.items[number];
  return is_hidden(edge) ? input_shape : edge->source->shape;
}

static Shape either(Shape a, Shape b) {
  return (Shape){.traits = a.traits | b.traits, .bits = a.bits > b.bits ? a.bits : b.bits};
}

static Shape shape_of_number(const Type *type, int64_t bits) {
  int64_t number = type_scalar_size(type) == (int)sizeof(int32_t) ? (int32_t)bits : bits;
  Shape shape = {.traits = MAY_BE_CONSTANT | (number < 0 ? HAS_NEGATIVE_TERM : 0)};
  for (uint64_t rest = number < 0 ? ~(uint64_t)number : (uint64_t)number; rest; rest >>= 1) shape.bits++;
  return shape;
}

/* Of any operation on the two. */
static Shape combined(Shape a, Shape b) {
  Shape shape = either(a, b);
  shape.traits &= ~MAY_BE_CONSTANT | (a.traits & b.traits);
  return shape;
}

static Shape sum(Shape a, Shape b) {
  Shape shape = combined(a, b);
  if (a.traits & b.traits & MAY_VARY) shape.traits |= HAS_MULTIPLE;
  /* The two variables may be the same. */
  if (a.traits & b.traits & HAS_SUBTRACTED) shape.traits |= IS_MISREAD;
  if (shape.traits & MAY_VARY && shape.bits > LARGE_BITS) shape.traits |= IS_MISREAD;
  return shape;
}

static Shape negated(Shape shape) {
  if (shape.traits & HAS_MULTIPLE) shape.traits |= IS_MISREAD;
  if (shape.traits & MAY_VARY) shape.traits |= HAS_SUBTRACTED;
  if (shape.bits) shape.traits |= HAS_NEGATIVE_TERM;
  return shape;
}

static bool may_be_negative_constant(Shape shape) {
  return shape.traits & MAY_BE_CONSTANT && shape.traits & HAS_NEGATIVE_TERM;
}

static Shape product(Shape a, Shape b) {
  Shape shape = combined(a, b);
  if (shape.traits & MAY_VARY) shape.traits |= HAS_MULTIPLE;
  if (shape.traits & HAS_SUBTRACTED || (may_be_negative_constant(a) && b.traits & MAY_VARY) ||
      (may_be_negative_constant(b) && a.traits & MAY_VARY))
    shape.traits |= IS_MISREAD;
  if (!(shape.traits & HAS_INPUT) && shape.traits & MAY_VARY) return shape;
  if (a.bits && b.bits) shape.bits = a.bits + b.bits < MOST_BITS ? a.bits + b.bits : MOST_BITS;
  if (a.bits && b.bits && shape.traits & MAY_VARY && shape.bits > LARGE_BITS) shape.traits |= IS_MISREAD;
  return shape;
}

/* Where a number has been found equal to a constant, a compiler puts the constant in its place. */
static Shape shape_from_tests(const Instruction *value) {
  Shape shape = {0};
  FOR_EACH (test, value->users) {
    if (test->op != OP_EQUAL && test->op != OP_NOT_EQUAL) continue;
    FOR_EACH (other, test->operands)
      if (other->op == OP_CONSTANT && other->integer < -1)
        shape = either(shape, shape_of_number(other->type, other->integer));
  }
  return shape;
}

static Shape shape_of_monomial(const Node *node, const Monomial *monomial) {
  Shape coefficient = shape_of_number(node->value->type, monomial->coefficient), shape = coefficient;
  for (int i = 0; i < monomial->degree; i++) {
    Shape factor = shape_at(node, monomial->factors[i] != OPERAND(node->value, 0));
    shape = i ? product(shape, factor) : factor;
  }
  if (!monomial->degree || monomial->coefficient == 1) return shape;
  return monomial->coefficient == -1 ? negated(shape) : product(shape, coefficient);
}

static Shape shape_of_form(const Node *node, const Affine *form) {
  Shape shape = shape_of_number(node->value->type, 0);
  FOR_EACH (monomial, *form)
    shape = monomial_index ? sum(shape, shape_of_monomial(node, &monomial)) : shape_of_monomial(node, &monomial);
  return shape;
}

/* By a count that makes no affine form. */
static Shape shape_of_shift(const Node *node) {
  Shape factor = {.traits = shape_at(node, 1).traits & (MAY_BE_CONSTANT | MAY_VARY | HAS_INPUT)};
  factor.bits = OPERAND(node->value, 1)->op == OP_CONSTANT ? MOST_BITS : 1;
  return product(shape_at(node, 0), factor);
}

static Shape shape_of_cast(const Node *node) {
  Shape shape = shape_at(node, 0);
  if (shape.bits >= 8 * type_scalar_size(node->value->type)) shape.traits |= HAS_NEGATIVE_TERM;
  return shape;
}

static Shape shape_of(const Node *node) {
  const Instruction *value = node->value;
  if (!type_is_integer(value->type)) return input_shape;
  if (value->op == OP_CONSTANT) return shape_of_number(value->type, value->integer);
  if (value->type->kind == TYPE_BOOL) return either(input_shape, (Shape){.traits = MAY_BE_CONSTANT, .bits = 1});
  Affine form = affine_of_operation(value);
  if (affine_is_valid(&form)) return shape_of_form(node, &form);
  switch (value->op) {
  case OP_NOT: return negated(either(shape_at(node, 0), (Shape){.bits = 1}));
  case OP_SHIFT_LEFT: return shape_of_shift(node);
  /* Each may turn out to be an addition, or to leave an operand as it is. */
  case OP_OR: return sum(shape_at(node, 0), shape_at(node, 1));
  case OP_AND:
  case OP_REMAINDER:
  case OP_SHIFT_RIGHT: return combined(shape_at(node, 0), shape_at(node, 1));
  /* With -1, each is a negation. */
  case OP_XOR:
  case OP_DIVIDE: {
    Shape a = shape_at(node, 0), b = shape_at(node, 1);
    bool may_negate = may_be_negative_constant(a) || may_be_negative_constant(b);
    return may_negate ? negated(combined(a, b)) : combined(a, b);
  }
  case OP_LENGTH:
  case OP_DIMENSION: return either(input_shape, (Shape){.traits = MAY_BE_CONSTANT | HAS_MULTIPLE});
  case OP_PARAMETER:
  case OP_CALL:
  case OP_PHI:
  case OP_SELECT: break;
  case OP_CONVERT: return shape_of_cast(node);
  /* Such as a subtraction of the least long, whose form overflows. */
  case OP_SUBTRACT: return (Shape){.traits = input_shape.traits | IS_MISREAD};
  default: return input_shape;
  }
  Shape shape = {.traits = value->op == OP_PHI || value->op == OP_SELECT ? MAY_VARY : 0};
  for (int i = 0; i < node->inputs.count; i++) shape = either(shape, shape_at(node, i));
  return shape;
}

/* Shapes only grow, so this ends. Sources come first, as far as cycles allow. */
static void find_shapes(Flow *flow) {
  LIST(Node *) queue = {0};
  FOR_EACH (node, flow->all) {
    node->is_queued = true;
    if (node->value->op != OP_CONSTANT) node->shape = either(node->shape, shape_from_tests(node->value));
    LIST_PUSH(flow->arena, queue, node);
  }
  while (queue.count) {
    Node *node = queue.items[--queue.count];
    node->is_queued = false;
    Shape shape = either(node->shape, shape_of(node));
    if (shape.traits == node->shape.traits && shape.bits == node->shape.bits) continue;
    node->shape = shape;
    FOR_EACH (dependent, node->dependents) {
      if (!dependent->is_queued) LIST_PUSH(flow->arena, queue, dependent);
      dependent->is_queued = true;
    }
  }
}

/* The change */

static void hide(const Edge *edge) {
  Instruction *user = edge->user, *value = OPERAND(user, edge->number);
  if (instruction_is_intrinsic(value, INTRINSIC_AS_WHOLE)) return;
  Builder builder = builder_before(user->op == OP_PHI ? user->block->predecessors.items[edge->number]->last : user);
  OPERAND(user, edge->number) = build_intrinsic(&builder, INTRINSIC_AS_WHOLE, value->type, OPERANDS(value));
}

void misread_indices_hide(Program *program) {
  Flow flow = {.arena = program->arena};
  FOR_EACH (entry, program->entry_points) map_add_pair(flow.arena, &flow.kernels, entry->function, NULL);
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function) {
      if (instruction_is_call(instruction)) add_call_site(&flow, instruction);
      add_roots(&flow, instruction);
    }
  }
  for (int i = 0; i < flow.all.count; i++) add_inputs(&flow, flow.all.items[i]);
  find_shapes(&flow);
  FOR_EACH (index, flow.indices)
    if (is_hidden(&index)) hide(&index);
  FOR_EACH (length, flow.lengths)
    if (is_hidden(&length) || length.source->shape.traits & HAS_SUBTRACTED) hide(&length);
  FOR_EACH (node, flow.all) {
    FOR_EACH (input, node->inputs)
      if (is_hidden(&input)) hide(&input);
  }
}
