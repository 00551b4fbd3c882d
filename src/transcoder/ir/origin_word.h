/* origin_word.h: the hidden word of world/origins.h. */
#ifndef HYBRIDIZER_ORIGIN_WORD_H
#define HYBRIDIZER_ORIGIN_WORD_H

#include "ir/builder.h"

/* The rest of the word is an address. It is all zero in an object of the host's. */
enum { ORIGIN_IS_SUPPRESSED = 1, ORIGIN_IS_MADE = 2, ORIGIN_FLAGS = 3 };

bool type_has_users_finalizer(Type *type);
/* The object is of exactly its static type. */
Instruction *origin_word_address(Builder *builder, Instruction *object);
void origin_word_set(Builder *builder, Instruction *object, int flag);
/* For each object that a kernel makes. */
void origin_word_note_made(Builder *builder, Instruction *object);

#endif
