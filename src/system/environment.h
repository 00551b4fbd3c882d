/* environment.h: environment variables, the clock and the size of the machine. */
#ifndef SYSTEM_ENVIRONMENT_H
#define SYSTEM_ENVIRONMENT_H

#include "system/platform.h"

/* Empty if it is not set. */
SYSTEM_API const char *system_variable(const char *name);
/* For the programs that this one starts, unless the user has set it. */
SYSTEM_API void system_default_variable(const char *name, const char *value);

/* Since some fixed moment. It never goes back. */
SYSTEM_API double system_milliseconds(void);

/* Those that this process may run on. */
SYSTEM_API int32_t system_processor_count(void);
SYSTEM_API void system_memory(int64_t *free_bytes, int64_t *total_bytes);

#endif
