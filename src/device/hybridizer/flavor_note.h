// flavor_note.h: names a satellite's flavor where it can be read without loading it, which would run its initialisers.
#ifndef HYBRIDIZER_FLAVOR_NOTE_H
#define HYBRIDIZER_FLAVOR_NOTE_H

#include <stdint.h>

// An ELF note. Linkers put notes in the first page of the file.
typedef struct {
  uint32_t owner_size, flavor_size, type;
  char owner[12];
  char flavor[8];
} HybFlavorNote;

#define HYB_FLAVOR_NOTE(flavor)                                                                                        \
  { sizeof "Hybridizer", 8, 1, "Hybridizer", flavor }

#ifdef HYB_FLAVOR
__attribute__((section(".note.hybridizer"), used, aligned(4))) static const HybFlavorNote hyb_flavor_note =
    HYB_FLAVOR_NOTE(HYB_FLAVOR);
#endif

#endif
