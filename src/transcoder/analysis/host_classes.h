/* host_classes.h: which classes the objects that come from the host can have. Needs a closed world. */
#ifndef HYBRIDIZER_HOST_CLASSES_H
#define HYBRIDIZER_HOST_CLASSES_H

#include "ir/program.h"

/* Whether the host can pass an object that is of this class or interface. */
bool host_may_pass(Program *program, Type *type);

#endif
