/* checksum.h: tells changed bytes from unchanged ones. It is no defence against a forger. */
#ifndef HYBRIDIZER_CHECKSUM_H
#define HYBRIDIZER_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The managed library's Checksum.Of gives the same. */
uint64_t checksum_of(const void *bytes, size_t size);

#endif
