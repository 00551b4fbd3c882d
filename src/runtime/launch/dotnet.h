/* dotnet.h: the way back into the managed library, for a caller that may never have used it. */
#ifndef RUNTIME_DOTNET_H
#define RUNTIME_DOTNET_H

#include "system/system.h"

/* A static method that is marked [UnmanagedCallersOnly]. Null if this process has no .NET, or not the library. */
SystemFunction dotnet_find_function(const char *class_name, const char *method);

#endif
