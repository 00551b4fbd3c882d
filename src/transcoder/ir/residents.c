#include "ir/residents.h"

#include "types/types.h"

Instruction *resident_of(Instruction *load, const char *field) {
  Instruction *address = load->op == OP_LOAD ? OPERAND(load, 0) : load;
  bool is_resident = load->op == OP_LOAD && address->op == OP_FIELD && text_equal(address->field->name, field) &&
                     type_is(address->field->owner, OUR_NAMESPACE ".ResidentArrayGeneric`1");
  return is_resident ? instruction_strip_casts(OPERAND(address, 0)) : NULL;
}
