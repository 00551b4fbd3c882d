#include "analysis/host_classes.h"

#include "types/hierarchy.h"
#include "types/types.h"

static void **verdict_on(Program *program, const Type *type) {
  return map_place_pair(program->arena, &program->host_classes, type, NULL);
}

/* A verdict is the type itself for yes, and anything else for no. */
bool host_may_pass(Program *program, Type *type) {
  if (!program->host_classes.count) {
    FOR_EACH (candidate, program->host_types)
      for (Type *base = candidate; base && base->kind == TYPE_CLASS; base = type_base(base))
        *verdict_on(program, base) = base;
  }
  void **verdict = verdict_on(program, type);
  /* There may be thousands of a user's classes, and only what derives from one is of it. */
  if (*verdict || (!type_is_box(type) && !type->assembly->is_library && !type_is_interface(type)))
    return *verdict == type;
  *verdict = program;
  FOR_EACH (candidate, program->host_types)
    if (type_is_assignable(candidate, type) ||
        (type_boxed_reference(candidate) && type->assembly == candidate->assembly))
      *verdict = type;
  return *verdict == type;
}
