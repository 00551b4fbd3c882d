#include "analysis/alignment.h"

#include "loops/affine.h"
#include "types/layout.h"
#include "types/types.h"

enum { LARGEST = 8 };

static int needed(Type *type) {
  return type_layout(type)->access_alignment;
}

/* Scalars of one size are reinterpreted freely, so they share a verdict. */
static const void *class_of(Type *type) {
  return type->kind == TYPE_STRUCT ? type : type_integer(type->universe, needed(type), false);
}

static int lowest_bit(int64_t value) {
  return (int)((value | LARGEST) & -(value | LARGEST));
}

static int alignment_of_step(const Instruction *advance) {
  Affine count = affine_of(OPERAND(advance, 1));
  return lowest_bit((int64_t)type_layout(advance->type->element)->size * affine_alignment(&count, LARGEST));
}

static int known_alignment(const Map *doubtful, const Instruction *address) {
  Type *pointee = address->type->element;
  switch (address->op) {
  case OP_CONSTANT:
  case OP_STACK_ALLOCATE:
  case OP_DATA: return LARGEST;
  case OP_SLOT:
  case OP_STATIC:
  case OP_ELEMENT: return needed(pointee);
  case OP_FIELD:
    if (address->field->owner->kind == TYPE_CLASS) return needed(pointee);
    return lowest_bit(known_alignment(doubtful, OPERAND(address, 0)) | address->field->offset);
  case OP_ADVANCE: return lowest_bit(known_alignment(doubtful, OPERAND(address, 0)) | alignment_of_step(address));
  case OP_CONVERT:
    return type_is_address(OPERAND(address, 0)->type) ? known_alignment(doubtful, OPERAND(address, 0)) : 1;
  default: return map_get_pair(doubtful, class_of(pointee), NULL) ? 1 : needed(pointee);
  }
}

/* Only the functions for unaligned data move it in one piece. */
static bool copies_vector(const Instruction *access) {
  return (access->op == OP_LOAD || access->op == OP_STORE) && access->block->function->program->target.has_vectors &&
         OPERAND(access, 0)->op != OP_SLOT && type_vector_element(OPERAND(access, 0)->type->element);
}

static bool mark_instruction(Arena *arena, Map *doubtful, Instruction *instruction) {
  Opcode op = instruction->op;
  if (op == OP_FIELD) type_layout(instruction->field->owner);
  if (op == OP_FIELD || op == OP_ADVANCE || op == OP_CONVERT || op == OP_CHECK_NULL ||
      instruction_is_comparison(instruction))
    return false;
  if (copies_vector(instruction)) instruction->flags |= FLAG_UNALIGNED;
  bool changed = false;
  FOR_EACH (operand, instruction->operands) {
    if (!type_is_address(operand->type) || known_alignment(doubtful, operand) >= needed(operand->type->element))
      continue;
    if (operand_index == 0 && (op == OP_LOAD || op == OP_STORE))
      instruction->flags |= FLAG_UNALIGNED;
    else if (op != OP_NATIVE)
      changed |= map_add_pair(arena, doubtful, class_of(operand->type->element), NULL);
  }
  return changed;
}

void alignment_mark(Program *program) {
  Map doubtful = {0};
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (function, program->reached) {
      FOR_EACH_IN_FUNCTION (instruction, function) changed |= mark_instruction(program->arena, &doubtful, instruction);
    }
  }
}
