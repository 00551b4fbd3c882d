/* truncation.h: tells a shared library that is cut short, which the loader would answer with a signal.
 * The runtime and hyb both compile this folder. */
#ifndef HYBRIDIZER_TRUNCATION_H
#define HYBRIDIZER_TRUNCATION_H

typedef enum {
  ELF_FOREIGN,   /* no ELF file of this machine's class, or one that cannot be read */
  ELF_TRUNCATED, /* only the start of one, down to no bytes at all, perhaps with zeros in place of the rest */
  ELF_WHOLE,     /* it holds its header and all of its segments */
} ElfState;

ElfState elf_examine(const char *path);

#endif
