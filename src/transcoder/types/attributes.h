/* attributes.h: custom attributes (ECMA-335 II.23.3), matched by the name of their type. */
#ifndef HYBRIDIZER_ATTRIBUTES_H
#define HYBRIDIZER_ATTRIBUTES_H

#include "types/model.h"

#define OUR_ATTRIBUTE(name) OUR_NAMESPACE "." name "Attribute"
#define COMPILER_ATTRIBUTE(name) "System.Runtime.CompilerServices." name "Attribute"

typedef struct {
  const char *name; /* null for an argument of the constructor; the elements of an array are listed one by one */
  const char *text; /* a string, or the name of a type */
  int64_t integer;
} AttributeArgument;

typedef struct {
  LIST(AttributeArgument) arguments;
} Attribute;

typedef LIST(Attribute) AttributeList;

AttributeList attributes_find(Assembly *assembly, Token owner, const char *full_name);
bool attributes_has(Assembly *assembly, Token owner, const char *full_name);
/* Those of the method itself, or else of the property whose accessor it is. */
AttributeList attributes_of_method(const Method *method, const char *full_name);

/* Those of the field itself, or else of the property whose value it holds. */
AttributeList attributes_of_field(const Field *field, const char *full_name);

bool attribute_has(const Attribute *attribute, int position, const char *name);
/* The value of the named argument, or else of the constructor's argument at `position`. Either may be absent. */
const char *attribute_text(const Attribute *attribute, int position, const char *name);
int64_t attribute_integer(const Attribute *attribute, int position, const char *name);

/* The attribute for the flavor being built, or else OMP's on a CPU, or else the one for all flavors; or null. */
const Attribute *attributes_for_flavor(const Universe *universe, AttributeList attributes);
/* Whether [HybridizerIgnore] removes the member from the flavor being built. */
bool attributes_ignore(const Universe *universe, AttributeList ignores);

#endif
