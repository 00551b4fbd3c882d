#include "emit/returning.h"

#include "types/hierarchy.h"
#include "types/stand_ins.h"
#include "types/types.h"

/* The kernel library's classes that stand for something of .NET's. Without a holder, it is the class itself. */
static const struct {
  const char *name;
  Returning returning;
} stand_ins[] = {
    {KERNEL_LIBRARY ".Text", {HYB_RETURN_TEXT, NULL, NULL}},
    {KERNEL_LIBRARY ".Output+StandardOutput", {HYB_RETURN_SINGLETON, "System.Console, System.Console", "Out"}},
    {KERNEL_LIBRARY ".Output+StandardError", {HYB_RETURN_SINGLETON, "System.Console, System.Console", "Error"}},
};

Returning returning_of(Program *program, Type *type) {
  if (type->kind != TYPE_CLASS) return (Returning){0};
  if (type_is_default_comparer(type))
    return (Returning){HYB_RETURN_SINGLETON, type_qualified_name(type_base(type)), "Default"};
  if (type_is(type, "System.Buffers.SharedArrayPool`1"))
    return (Returning){HYB_RETURN_SINGLETON, type_qualified_name(type_base(type)), "Shared"};
  for (int i = 0; i < COUNT_OF(stand_ins); i++)
    if (type_is(type, stand_ins[i].name)) return stand_ins[i].returning;
  if (type->assembly == program->universe->kernel_library || !map_get_pair(&program->escaping_classes, type, NULL))
    return (Returning){0};
  return (Returning){.way = map_get_pair(&program->privately_hashed, type, NULL) ? HYB_RETURN_HASHED : HYB_RETURN_COPY};
}
