#include "import/text_objects.h"

#include "types/types.h"

bool field_is_filled_by_host(const Field *field) {
  return type_is_nullable_reference(field->type) && (type_is(field->owner, "System.Globalization.CultureInfo") ||
                                                     type_is(field->owner, "System.Globalization.DateTimeFormatInfo"));
}

Instruction *import_filled_field(Builder *builder, Instruction *address) {
  Instruction *is_empty = build_is_null(builder, build_load(builder, address));
  build_call(builder, program_helper(builder->program, "Cultures", "RequireFilled", NULL), &is_empty);
  Instruction *value = build_load(builder, address);
  value->flags |= FLAG_NOT_NULL;
  return value;
}

bool field_is_unshared_cache(const Field *field) {
  return type_is(field->owner, "System.Text.RegularExpressions.Regex") && text_equal(field->name, "_runner");
}
