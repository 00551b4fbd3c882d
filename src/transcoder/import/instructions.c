/* instructions.c: the instructions inside a block. Those of variables and constants are here; the rest are handed on.
 */
#include "import/importer.h"

#include "types/members.h"
#include "types/signatures.h"

static void import_variable(Importer *importer) {
  IlOperation operation = importer->il->operation;
  bool is_local = operation == IL_LOAD_LOCAL || operation == IL_LOCAL_ADDRESS || operation == IL_STORE_LOCAL;
  InstructionList slots = is_local ? importer->locals : importer->arguments;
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
  switch (il_group(operation)) {
  case IL_GROUP_PREFIX: return;
  case IL_GROUP_VARIABLE: import_variable(importer); break;
  case IL_GROUP_VALUE: import_value(importer); break;
  case IL_GROUP_METHOD: import_call(importer); break;
  case IL_GROUP_ARITHMETIC: import_arithmetic(importer); break;
  case IL_GROUP_MEMORY: import_memory_access(importer); break;
  case IL_GROUP_FIELD:
  case IL_GROUP_STATIC: import_field_access(importer); break;
  case IL_GROUP_ARRAY: import_array_access(importer); break;
  case IL_GROUP_CAST: import_cast(importer); break;
  default:
    if (operation == IL_FUNCTION_POINTER_CALL)
      import_pointer_call(importer);
    else
      importer_give_up(importer, DIAGNOSTIC_CONSTRUCT, "a kernel cannot use __arglist or typed references");
  }
  importer->constraint = NULL;
  importer->access_flags = 0;
  importer->is_read_only = false;
}
