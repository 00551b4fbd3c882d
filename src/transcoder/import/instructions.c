/* instructions.c: the instructions inside a block. Those of variables and constants are here; the rest are handed on.
 */
#include "import/importer.h"

#include "types/members.h"
#include "types/signatures.h"

static void import_variable(Importer *importer) {
  IlOperation operation = importer->il->operation;
  InstructionList slots = operation >= IL_LOAD_LOCAL ? importer->locals : importer->arguments;
  if (importer->il->operand >= slots.count) importer_fail(importer, "a variable is out of range");
  Instruction *slot = slots.items[importer->il->operand];
  if (operation == IL_STORE_LOCAL || operation == IL_STORE_ARGUMENT)
    build_store(&importer->builder, slot, importer_pop_for(importer, slot->type->element));
  else
    importer_push(importer, operation == IL_LOAD_LOCAL || operation == IL_LOAD_ARGUMENT
                                ? build_load(&importer->builder, slot)
                                : slot);
}

static void import_value(Importer *importer) {
  Builder *builder = &importer->builder;
  const IlInstruction *il = importer->il;
  Token token = (Token)il->operand;
  Instruction *value = NULL;
  switch (il->operation) {
  case IL_NULL: value = build_constant(builder, builder->universe->null, 0); break;
  case IL_CONSTANT:
    value = build_constant(builder, importer_type(importer), il->detail == ELEMENT_R4 ? token : il->operand);
    break;
  case IL_STRING:
    value = build_string(builder, "");
    *value->characters = metadata_user_string(importer->scope.assembly->metadata, token);
    break;
  case IL_TOKEN: /* a constant that the expansions recognise */
    value = build_constant(builder, builder->universe->int64, 0);
    if (member_is_field(importer->scope.assembly, token))
      value->field = member_resolve_field(&importer->scope, token);
    else if (signature_is_type(token))
      value->subject = importer_type(importer);
    break;
  default:
    value = importer_pop(importer);
    if (il->operation == IL_POP) return;
    importer_push(importer, value);
  }
  importer_push(importer, value);
}

void import_instruction(Importer *importer) {
  IlOperation operation = importer->il->operation;
  if (operation == IL_CONSTRAINED) importer->constraint = importer_type(importer);
  if (operation == IL_READ_ONLY) importer->is_read_only = true;
  if (operation == IL_UNALIGNED) importer->access_flags |= FLAG_UNALIGNED;
  if (operation == IL_VOLATILE) importer->access_flags |= FLAG_VOLATILE;
  if (operation == IL_NOP || (operation >= IL_CONSTRAINED && operation <= IL_VOLATILE)) return;
  if (operation <= IL_STORE_LOCAL)
    import_variable(importer);
  else if (operation <= IL_POP)
    import_value(importer);
  else if (operation <= IL_VIRTUAL_POINTER)
    import_call(importer);
  else if (operation <= IL_COMPARE)
    import_arithmetic(importer);
  else if (operation <= IL_SIZE_OF)
    import_memory_access(importer);
  else if (operation <= IL_STORE_STATIC)
    import_field_access(importer);
  else if (operation <= IL_STORE_ELEMENT)
    import_array_access(importer);
  else if (operation <= IL_UNBOX_VALUE)
    import_cast(importer);
  else if (operation == IL_FUNCTION_POINTER_CALL)
    import_pointer_call(importer);
  else
    importer_give_up(importer, DIAGNOSTIC_CONSTRUCT, "a kernel cannot use __arglist or typed references");
  importer->constraint = NULL;
  importer->access_flags = 0;
  importer->is_read_only = false;
}
