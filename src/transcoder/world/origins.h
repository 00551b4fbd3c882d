/* origins.h: what the host must know of an object that a kernel made, beyond its fields. Classes that need it get a
 * hidden word: the address of the object that it is a clone of, plus the flags of ir/origin_word.h. */
#ifndef HYBRIDIZER_ORIGINS_H
#define HYBRIDIZER_ORIGINS_H

#include "ir/builder.h"
#include "world/world.h"

/* Both objects are of exactly the type of `clone`. */
void origins_note_clone(World *world, Builder *builder, Instruction *clone, Instruction *original);
/* The body of GC.SuppressFinalize. */
void origins_build_suppression(World *world, Builder *builder);

#endif
