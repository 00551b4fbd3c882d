#include "analysis/field_runs.h"

#include "analysis/usage.h"
#include "types/layout.h"
#include "types/members.h"

/* .NET sorts the fields of other classes by size, so only those of one type stay side by side. */
static bool are_neighbours(const Field *first, const Field *second) {
  return first->type == second->type ||
         (first->owner->flags & TYPE_FLAG_SEQUENTIAL && !type_layout(first->type)->has_pointers &&
          !type_layout(second->type)->has_pointers);
}

FieldList field_run_from(const Instruction *address) {
  const Field *field = address->field;
  Type *owner = field->owner;
  if (owner->kind != TYPE_CLASS || !field->token || owner->assembly->is_library || type_is_closure(owner) ||
      !(usage_of(address) & (USAGE_STEPS | USAGE_ESCAPES)))
    return (FieldList){0};
  FieldList fields = type_fields(owner);
  int first = 0;
  while (fields.items[first] != field) first++;
  int end = first + 1;
  while (first > 0 && are_neighbours(fields.items[first - 1], field)) first--;
  while (end < fields.count && are_neighbours(fields.items[end], field)) end++;
  return end - first > 1 ? (FieldList){.items = fields.items + first, .count = end - first} : (FieldList){0};
}

void field_run_join(FieldList run) {
  FOR_EACH (field, run) field->first_of_run = run.items[0];
}

bool field_starts_run(const Field *field) {
  return field->first_of_run == field;
}
