/* followed_pointers.h: the parameters, fields and elements whose values a kernel may use as addresses. The runtime
 * refuses a launch on a GPU if one of them points to memory that only the host has. */
#ifndef HYBRIDIZER_FOLLOWED_POINTERS_H
#define HYBRIDIZER_FOLLOWED_POINTERS_H

#include "ir/program.h"

/* Adds them to the entry point's writes, in the form that HybWrite describes. */
void followed_pointers_list(Arena *scratch, EntryPoint *entry);

bool write_is_followed_pointer(const HostWrite *write);

#endif
