/* stand_ins.h: the classes of the kernel library whose objects pass for others of .NET's. */
#ifndef HYBRIDIZER_STAND_INS_H
#define HYBRIDIZER_STAND_INS_H

#include "types/model.h"

/* The class of .NET's EqualityComparer<item>.Default, or of its Comparer<item>.Default. */
Type *type_default_comparer(Type *item, bool is_equality);
/* Whether kernels make their default comparer of some type from this class. */
bool type_is_default_comparer(const Type *type);
/* What .NET's GetType gives for an object of exactly this class. */
Type *type_on_host(Type *type);

#endif
