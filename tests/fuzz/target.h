/* target.h: what the fuzzers share. fuzz.sh runs them in a folder that has Seed.dll and Seed.pdb. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* The linker sends the product's calls of a function to its stand-in, if CMakeLists.txt lists the function. */
#define STANDS_IN_FOR(name) __asm__("__wrap_" #name)
#define ORIGINAL(name) __asm__("__real_" #name)

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer's names */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
/* NOLINTEND(readability-identifier-naming) */

void write_input(const char *path, const uint8_t *bytes, size_t size);

#endif
