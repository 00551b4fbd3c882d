/* host_pointers.h: refusing a pointer to host memory that a GPU would follow, since that ends the CUDA context. */
#ifndef RUNTIME_HOST_POINTERS_H
#define RUNTIME_HOST_POINTERS_H

#include "request/request.h"

/* Checks the arguments, and the arrays that are arguments. The device is current. */
HybStatus host_pointers_check_arguments(const Launch *launch, const Device *device);

/* Whether the kernel may use a value from the host as an address. */
bool host_pointers_are_followed(const HybEntryPoint *entry);

#endif
