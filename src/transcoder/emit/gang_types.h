/* gang_types.h: the types of vectorised code in C++. They are templates of hybridizer/simd/, but for a gang's state. */
#ifndef HYBRIDIZER_GANG_TYPES_H
#define HYBRIDIZER_GANG_TYPES_H

#include "emit/unit.h"

/* Defines a state on its first use. */
const char *gang_type_name(Unit *unit, Type *type);
const char *gang_state_member(Unit *unit, const Field *field);

#endif
