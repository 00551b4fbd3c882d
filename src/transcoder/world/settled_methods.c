#include "world/settled_methods.h"

#include <string.h>

/* Without names, a row stands for all methods of the type. */
static const struct {
  const char *type, *names;
} settled_methods[] = {
    {"System.Math", " Abs Clamp DivRem Max Min Sign "},
    {"System.MathF", " Abs Max Min Sign "},
    {"System.Single", " IsNaN "},
    {"System.Double", " IsNaN "},
    {"System.BitConverter", " DoubleToInt64Bits Int32BitsToSingle Int64BitsToDouble SingleToInt32Bits "},
    {"System.String", " GetPinnableReference op_Implicit "},
    {"System.MemoryExtensions", " AsSpan "},
    {"System.Span`1", NULL},
    {"System.Span`1+Enumerator", NULL},
    {"System.ReadOnlySpan`1", NULL},
    {"System.ReadOnlySpan`1+Enumerator", NULL},
    {"System.Index", NULL},
    {"System.Range", NULL},
    {"System.Nullable`1", " .ctor get_Value GetValueOrDefault "},
    {"System.Threading.Interlocked", NULL},
    {"System.Threading.Volatile", NULL},
};

bool method_is_settled(Arena *arena, const Method *method) {
  if (!method->owner->assembly->is_framework) return false;
  for (int i = 0; i < COUNT_OF(settled_methods); i++) {
    const char *names = settled_methods[i].names;
    if (text_equal(method->owner->full_name, settled_methods[i].type))
      return !names || strstr(names, text_format(arena, " %s ", method->name));
  }
  return false;
}
