#include "types/list_capacity.h"

#include "types/types.h"

bool method_shows_list_capacity(const Method *method) {
  if (type_is(method->owner, "System.Runtime.InteropServices.CollectionsMarshal"))
    return text_equal(method->name, "AsSpan") || text_equal(method->name, "SetCount");
  return type_is(method->owner, "System.Collections.Generic.List`1") &&
         (text_equal(method->name, "get_Capacity") || text_equal(method->name, "EnsureCapacity"));
}
