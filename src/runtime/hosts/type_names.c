#include "hosts/type_names.h"

#include "support/report.h"

#include <stdbool.h>
#include <string.h>

/* Adds an assembly-qualified name as Type.ToString() has it, and returns where it ends.
 * "Pair`2[[A, Lib],[B[], Lib]], Lib" becomes "Pair`2[A,B[]]". */
static const char *add_unqualified(const char *name) {
  while (*name != '\0' && *name != ',') {
    if (name[0] == '[' && name[1] == '[') {
      /* At the bracket before the first type argument, or the comma before another. */
      while (*name == '[' || *name == ',') {
        report_more("%c", *name);
        name = add_unqualified(name + strlen("[["));
        name += *name == ']';
      }
      continue;
    }
    /* An array's commas, and an escaped one, are part of the name. */
    size_t length = *name == '[' ? strcspn(name, "]") : *name == '\\' && name[1] != '\0' ? 2 : 1;
    report_more("%.*s", (int)length, name);
    name += length;
  }
  return name + strcspn(name, "]");
}

void report_type_name(const HybManifest *manifest, int64_t id) {
  if (id <= HYB_NO_TYPE || id >= manifest->type_count) {
    report_more("a type that the build did not see");
    return;
  }
  const HybType *type = &manifest->types[id];
  bool is_box_of_array = type->kind == HYB_TYPE_CLASS && type->element != HYB_NO_TYPE;
  add_unqualified(is_box_of_array ? manifest->types[type->element].name : type->name);
}
