#include "import/text_objects.h"

#include "import/importer.h"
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

Instruction *import_message(Builder *builder, Instruction *address) {
  Instruction *message = build_load(builder, address);
  return import_direct_call(builder, program_helper(builder->program, "Messages", "Read", NULL)->method, &message);
}

Instruction *import_dropped_field(Builder *builder, Instruction *base, const Field *field) {
  static const char *const owners[] = {"System.Text.RegularExpressions.Regex",
                                       "System.Text.RegularExpressions.MatchSparse",
                                       "System.Text.RegularExpressions.GroupCollection"};
  bool is_listed = false;
  for (int i = 0; i < COUNT_OF(owners); i++) is_listed |= type_is(field->owner, owners[i]);
  if (!is_listed) return NULL;
  if (!text_equal(field->name, "_runner") && !type_is(field->type, "System.Collections.Hashtable")) return NULL;
  if (text_equal(field->name, "caps"))
    build_call(builder, program_helper(builder->program, "Regexes", "RequireNoGaps", NULL), &base);
  return build_spill(builder, build_constant(builder, field->type, 0));
}
