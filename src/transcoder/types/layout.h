/* layout.h: sizes and offsets on the device. A struct without references is laid out as .NET lays it out, so that
 * its arrays are copied as bytes and pointer code sees what it expects; the runtime still checks.
 * Any other has its fields in their declared order, and its size and offsets in .NET are kept beside those. */
#ifndef HYBRIDIZER_LAYOUT_H
#define HYBRIDIZER_LAYOUT_H

#include "types/model.h"

/* The layout of a variable of this type. For a struct it also sets the offsets of the fields. */
const Layout *type_layout(Type *type);
/* Its Pack, or INT32_MAX. */
int type_packing(const Type *type);
/* Its FieldOffset. */
int field_explicit_offset(const Field *field);
int align_up(int offset, int alignment);
/* An int[] can be passed as a uint[] too, and a Derived[] as a Base[]. */
bool elements_may_overlap(Type *first, Type *second);
/* The T of a Vector<T> or of a Vector128<T> and wider, if it is a number that .NET allows there; otherwise null. */
Type *type_vector_element(Type *type);

#endif
