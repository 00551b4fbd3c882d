/* private_members.c: how the kernel library gets at what .NET keeps private. An extern method marked [Private("name")]
 * takes the owner first. If it returns by reference it gives that field, and else it calls that method. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/members.h"

Instruction *import_private_member(Builder *builder, const Method *method, Instruction **arguments) {
  AttributeList marks = attributes_of_method(method, KERNEL_LIBRARY ".PrivateAttribute");
  if (!marks.count) return NULL;
  const char *name = attribute_text(marks.items, 0, NULL);
  Type *first = method->parameters.items[0], *result = method->signature.result;
  Type *owner = first->kind == TYPE_REFERENCE ? first->element : first;
  Field *field = result->kind == TYPE_REFERENCE ? type_find_field(owner, name) : NULL;
  if (field)
    return build_convert(builder, build_field(builder, build_coerce(builder, arguments[0], first), field), result);
  Method *member = type_find_method(owner, name, method->parameters.count - 1);
  return member ? import_direct_call(builder, member, arguments)
                : build_unsupported(builder, result, DIAGNOSTIC_LIBRARY, "this version of .NET has no '%s.%s'",
                                    owner->full_name, name);
}
