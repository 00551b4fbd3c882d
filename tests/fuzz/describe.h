/* describe.h: all that the readers make of an assembly, as text. Oracle.cs writes the same with .NET's own reader. */
#ifndef TESTS_FUZZ_DESCRIBE_H
#define TESTS_FUZZ_DESCRIBE_H

#include "metadata/pdb.h"

#include <stdio.h>

void describe_assembly(FILE *stream, Arena *arena, const Image *image);
void describe_pdb(FILE *stream, Arena *arena, const Image *image, const Pdb *pdb);

#endif
