#include "workarounds/short_casts.h"

#include "types/types.h"

static bool may_be_negated(const Instruction *value) {
  FOR_EACH (user, value->users)
    if (!instruction_is_comparison(user) && !(user->op == OP_CONVERT && type_is_float(user->type)) &&
        user->op != OP_SWITCH && user->op != OP_ELEMENT && user->op != OP_CHECK_INDEX)
      return true;
  return false;
}

static const char *helper_for(const Instruction *cast) {
  const Type *from = OPERAND(cast, 0)->type, *to = cast->type;
  if (!type_is_integer(from) || !type_is_integer(to)) return NULL;
  if (type_scalar_size(from) > 2 && type_scalar_size(to) == 2) return "hyb::narrow";
  return type_scalar_size(from) == 2 && type_scalar_size(to) > 2 && may_be_negated(cast) ? "hyb::widen" : NULL;
}

void short_casts_hide(Function *function) {
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (cast, function) {
    const char *helper = cast->op == OP_CONVERT ? helper_for(cast) : NULL;
    if (!helper) continue;
    cast->op = OP_NATIVE;
    cast->text = helper;
    cast->integer = 0;
    cast->flags |= FLAG_TYPED;
  }
}
