/* alignment.h: a GPU faults on a misaligned access that .NET allows, as in packed structs and reinterpreted bytes.
 * Marks each load and store that may be one with FLAG_UNALIGNED. Addresses are trusted to suit their type, unless the
 * program lets a doubtful address of that type out of sight somewhere. */
#ifndef HYBRIDIZER_ALIGNMENT_H
#define HYBRIDIZER_ALIGNMENT_H

#include "ir/program.h"

void alignment_mark(Program *program);

#endif
