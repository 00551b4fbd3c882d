/* operands.c: refuses IL whose operands are of the wrong kind (ECMA-335 III.1.5 and III.1.6), as in a damaged file. The
 * later stages count on well-typed IR. .NET's own code is trusted, and breaks these rules on purpose. */
#include "import/importer.h"

#include "types/types.h"

#include <string.h>

enum {
  KIND_INTEGER = 1, /* or an address */
  KIND_FLOAT = 2,
  KIND_OBJECT = 4,
  KIND_STRUCT = 8,
  KIND_ANY = 15,
};

/* A letter for each operand, the last of which is on top: integer, number, object, testable (an integer or an object),
 * comparable, `=` for the kind of the next, or a dot. That and the other instructions depend on a signature, so their
 * importers check them. */
static const char *const operand_kinds[IL_END_HANDLER + 1] = {
    [IL_VIRTUAL_POINTER] = "o",
    [IL_ADD] = "=n",
    [IL_SUBTRACT] = "=n",
    [IL_MULTIPLY] = "=n",
    [IL_DIVIDE] = "=n",
    [IL_REMAINDER] = "=n",
    [IL_AND] = "ii",
    [IL_OR] = "ii",
    [IL_XOR] = "ii",
    [IL_SHIFT_LEFT] = "ii",
    [IL_SHIFT_RIGHT] = "ii",
    [IL_NEGATE] = "n",
    [IL_NOT] = "i",
    [IL_CONVERT] = "n",
    [IL_COMPARE] = "=c",
    [IL_LOAD] = "i",
    [IL_STORE] = "i.",
    [IL_COPY_OBJECT] = "ii",
    [IL_CLEAR_OBJECT] = "i",
    [IL_COPY_BYTES] = "iii",
    [IL_FILL_BYTES] = "iii",
    [IL_STACK_ALLOCATE] = "i",
    [IL_NEW_ARRAY] = "i",
    [IL_LENGTH] = "o",
    [IL_LOAD_ELEMENT] = "oi",
    [IL_ELEMENT_ADDRESS] = "oi",
    [IL_STORE_ELEMENT] = "oi.",
    [IL_CAST] = "o",
    [IL_IS_INSTANCE] = "o",
    [IL_UNBOX] = "o",
    [IL_UNBOX_VALUE] = "o",
    [IL_BRANCH_FALSE] = "t",
    [IL_BRANCH_TRUE] = "t",
    [IL_BRANCH_COMPARE] = "=c",
    [IL_SWITCH] = "i",
    [IL_THROW] = "o",
    [IL_END_FILTER] = "i",
};

static int kind_of(const Type *type) {
  if (type_is_integer(type) || type_is_address(type)) return KIND_INTEGER;
  if (type_is_float(type)) return KIND_FLOAT;
  if (type_is_nullable_reference(type)) return KIND_OBJECT;
  return type->kind == TYPE_STRUCT ? KIND_STRUCT : KIND_ANY;
}

static int kinds_of_letter(char letter) {
  switch (letter) {
  case 'i': return KIND_INTEGER;
  case 'n': return KIND_INTEGER | KIND_FLOAT;
  case 'o': return KIND_OBJECT;
  case 't': return KIND_INTEGER | KIND_OBJECT;
  case 'c': return KIND_INTEGER | KIND_FLOAT | KIND_OBJECT;
  default: return KIND_ANY;
  }
}

static void require(const Importer *importer, const Instruction *value, int kinds) {
  if (kind_of(value->type) & kinds || importer->builder.function->is_library) return;
  importer_fail(importer,
                text_format(value->type->universe->arena, "an instruction cannot take its operand of type '%s'",
                            type_display_name(value->type)));
}

void importer_check_operands(const Importer *importer) {
  const char *letters = operand_kinds[importer->il->operation];
  int count = letters ? (int)strlen(letters) : 0;
  if (!count || count > importer->stack.count) return;
  Instruction **operands = importer->stack.items + importer->stack.count - count;
  /* Code for .NET Standard takes the address of a pinned string so. */
  if (importer->il->operation == IL_CONVERT && operands[0]->type == importer->builder.universe->string) return;
  for (int i = 0; i < count; i++)
    require(importer, operands[i], letters[i] == '=' ? kind_of(operands[i + 1]->type) : kinds_of_letter(letters[i]));
}

Instruction *importer_check(const Importer *importer, Instruction *value, const Type *type) {
  /* The handle that `ldtoken` gives is such a constant. */
  if (!instruction_is_zero(value)) require(importer, value, kind_of(type));
  return value;
}

void importer_check_owner(const Importer *importer, const Instruction *base, const Type *owner) {
  require(importer, base, KIND_INTEGER | kind_of(owner));
}
