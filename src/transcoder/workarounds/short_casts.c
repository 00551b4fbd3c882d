#include "workarounds/short_casts.h"

#include "types/types.h"

static bool may_be_negated(const Instruction *value) {
  FOR_EACH (user, value->users)
    if (!instruction_is_comparison(user) && !(user->op == OP_CONVERT && type_is_float(user->type)) &&
        user->op != OP_SWITCH && user->op != OP_ELEMENT && user->op != OP_CHECK_INDEX)
      return true;
  return false;
}

static IntrinsicId helper_for(const Instruction *cast) {
  const Type *from = OPERAND(cast, 0)->type, *to = cast->type;
  if (!type_is_integer(from) || !type_is_integer(to)) return INTRINSIC_NONE;
  if (type_scalar_size(from) > 2 && type_scalar_size(to) == 2) return INTRINSIC_NARROW;
  return type_scalar_size(from) == 2 && type_scalar_size(to) > 2 && may_be_negated(cast) ? INTRINSIC_WIDEN
                                                                                         : INTRINSIC_NONE;
}

void short_casts_hide(Function *function) {
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (cast, function) {
    IntrinsicId helper = cast->op == OP_CONVERT ? helper_for(cast) : INTRINSIC_NONE;
    if (helper != INTRINSIC_NONE) instruction_make_intrinsic(cast, helper);
  }
}
