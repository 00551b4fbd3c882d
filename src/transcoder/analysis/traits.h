/* traits.h: what keeps a kernel from being run a second time, elsewhere, to verify it. */
#ifndef HYBRIDIZER_TRAITS_H
#define HYBRIDIZER_TRAITS_H

#include "ir/program.h"

/* HybTraits, once its mode is known and before tuning or vectorising adds what the C# does not have. */
int traits_of(const EntryPoint *entry);

#endif
