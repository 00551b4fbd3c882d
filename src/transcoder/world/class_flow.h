/* class_flow.h: which classes and delegate targets each value may have. A subset-based analysis, as in variable type
 * analysis, that grows with the world. It has a set for each value, parameter, result, field and slot, and one for all
 * the array elements and `ref` targets of each type.
 *
 * Limits: it does not tell calls of one function, or objects of one class, apart. What the host fills, what is read as
 * another type, and a set that has grown large stand for all that fits their type, so the work is linear in the code.
 */
#ifndef HYBRIDIZER_CLASS_FLOW_H
#define HYBRIDIZER_CLASS_FLOW_H

#include "ir/program.h"

/* With `is_exact` one class, or a delegate of this type with this target; else all that fits the type. */
typedef struct {
  Type *type;
  Function *target;
  bool is_exact;
} FlowMember;

typedef struct FlowSet FlowSet;
struct FlowSet {
  Type *type;
  LIST(FlowMember) members; /* only grows */
  LIST(FlowSet *) supersets;
  int passed_on; /* of the members */
  bool is_full;  /* it has all that fits its type */
};

/* Start with only `arena` set. */
typedef struct {
  Arena *arena;
  Map sets, unknown_types;
  LIST(FlowSet *) queue;
} ClassFlow;

/* Null unless the value is an object or a delegate. */
FlowSet *class_flow_of(ClassFlow *flow, Instruction *value);
/* Takes an instruction again once it has another callee. */
void class_flow_add(ClassFlow *flow, Instruction *instruction);
/* These are filled where the analysis cannot see. The last takes what lies in a struct or array, or at an address. */
void class_flow_add_unknown_value(ClassFlow *flow, Instruction *value);
void class_flow_add_unknown_field(ClassFlow *flow, Field *field);
void class_flow_add_unknown_parts(ClassFlow *flow, Type *type);
void class_flow_solve(ClassFlow *flow);

#endif
