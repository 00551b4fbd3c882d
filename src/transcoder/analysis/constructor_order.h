/* constructor_order.h: what a kernel may have done by the time that it first uses a class. */
#ifndef HYBRIDIZER_CONSTRUCTOR_ORDER_H
#define HYBRIDIZER_CONSTRUCTOR_ORDER_H

#include "ir/program.h"

/* Returns the HybConstructorUse bits that start with FOLLOWS, for a class whose static constructor is checked. */
int constructor_order_of(Arena *scratch, const EntryPoint *entry, Type *type);

#endif
