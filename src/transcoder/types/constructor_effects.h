/* constructor_effects.h: what the IL of a static constructor, and of all that it calls, shows of its effects. */
#ifndef HYBRIDIZER_CONSTRUCTOR_EFFECTS_H
#define HYBRIDIZER_CONSTRUCTOR_EFFECTS_H

#include "types/model.h"

typedef struct {
  bool is_observable; /* it may use state that can change, or have a side effect */
  bool may_throw;
  bool is_fallible;     /* it has a `throw`, or counts on its surroundings, such as a file or a native library */
  bool may_run_ahead;   /* it is only checked for having thrown */
  bool reads_variables; /* statics of the user's other classes that are not readonly */
  bool prints;
  bool calls_unknown_code; /* of the user's, through a delegate or a virtual method */
  FieldList read, written; /* the statics of other classes; of those read, only such as can change */
} ConstructorEffects;

/* Null unless a program could tell if the class's static constructor ran, or threw, ahead of its first use. */
const ConstructorEffects *constructor_effects_of(Type *type);

/* Whether a call runs the static constructor of the method's class: ECMA-335 I.8.9.5. */
bool method_starts_constructor(const Method *method);

#endif
