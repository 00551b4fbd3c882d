/* c_host.h: from the satellites to headers/NAME_kernels.h and NAME_kernels.o, which a C or C++ target links. */
#ifndef HYB_C_HOST_H
#define HYB_C_HOST_H

#include "steps/step.h"

/* In the binary, this is followed by the assembly's name, a blank and its MVID. */
#define C_HOST_MARK "hybridizer host of "

bool c_host_build(Build *build);

#endif
