/* stack.c: the evaluation stack, and giving up on a block. */
#include "import/importer.h"

#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"

void importer_fail(const Importer *importer, const char *cause) {
  Cursor place = cursor_after(importer->body.code, importer->il->offset);
  cursor_fail(&place,
              text_format(importer->builder.function->arena, "in '%s', %s", importer->builder.function->name, cause));
}

void importer_push(Importer *importer, Instruction *value) {
  if (value->type->kind != TYPE_VOID) LIST_PUSH(importer->builder.function->arena, importer->stack, value);
}

Instruction **importer_pop_many(Importer *importer, int count) {
  if (importer->stack.count < count) importer_fail(importer, "the evaluation stack is empty");
  importer->stack.count -= count;
  return importer->stack.items + importer->stack.count;
}

Instruction *importer_pop(Importer *importer) {
  return *importer_pop_many(importer, 1);
}

Instruction *importer_pop_for(Importer *importer, const Type *type) {
  return importer_check(importer, importer_pop(importer), type);
}

Type *importer_type(const Importer *importer) {
  const IlInstruction *il = importer->il;
  return il->detail ? importer->builder.universe->elements[il->detail]
                    : signature_resolve_type(&importer->scope, (Token)il->operand);
}

void importer_give_up(Importer *importer, DiagnosticCode code, const char *message) {
  build_unsupported(&importer->builder, NULL, code, "%s", message);
  build(&importer->builder, OP_UNREACHABLE, NULL, NULL, NULL);
}

bool importer_require(Importer *importer, Type *type) {
  if (type->arguments.count != type->parameter_count || type_find_part(type, TYPE_VARIABLE))
    importer_fail(importer, "a generic type lacks an argument");
  Type *missing = type_find_part(type, TYPE_MISSING);
  if (missing)
    importer_give_up(importer, DIAGNOSTIC_UNRESOLVED,
                     text_format(type->universe->arena, "the type '%s' was not found", missing->name));
  return !missing;
}

void importer_missing_member(Importer *importer) {
  const char *member = member_describe(&importer->scope, (Token)importer->il->operand);
  Arena *arena = importer->builder.function->arena;
  if (member_is_of_replaced_type(&importer->scope, (Token)importer->il->operand))
    importer_give_up(importer, DIAGNOSTIC_LIBRARY,
                     text_format(arena,
                                 "kernels have a smaller version of the type, without this overload or member: '%s'",
                                 member));
  else
    importer_give_up(importer, DIAGNOSTIC_UNRESOLVED, text_format(arena, "the member '%s' was not found", member));
}
