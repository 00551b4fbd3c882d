/* fingerprint.h: checksums of what a method does and of how a type is built, by which the managed library tells whether
 * the code that runs is the code that was translated. Its Fingerprint computes the same from reflection.
 *
 * A method is written out as text and summed. The text leaves out what a tool may change without changing a result:
 * tokens give way to names, short forms of instructions to long ones, and locals and instructions are numbered in the
 * order in which they are met from the entry, passing over `nop` and `br`. */
#ifndef HYBRIDIZER_FINGERPRINT_H
#define HYBRIDIZER_FINGERPRINT_H

#include "types/model.h"

uint64_t fingerprint_method(const Method *method);
/* Covers its base class, whether it is sealed, and a struct's fields with their places. */
uint64_t fingerprint_type(Type *definition);

#endif
