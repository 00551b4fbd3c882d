/* host_reach.h: which parts of its packages a program can run. A rapid type analysis of their IL, from all methods of
 * the program's own assemblies: a class that is made, or named as a type argument or by typeof, has all its virtual
 * methods run. The instances of a generic count as one.
 *
 * Limits: only an executable is known whole, so for a library the answer is always yes. Reflection is not followed. */
#ifndef HYBRIDIZER_HOST_REACH_H
#define HYBRIDIZER_HOST_REACH_H

#include "world/host_code.h"

bool host_may_run(HostCode *host, const Method *method);
bool host_may_make(HostCode *host, const Type *type);

#endif
