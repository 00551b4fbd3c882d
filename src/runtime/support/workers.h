/* workers.h: the threads that all CPU kernels of the process share. See HybHostServices. */
#ifndef RUNTIME_WORKERS_H
#define RUNTIME_WORKERS_H

#include <hybridizer/launch.h>

int32_t workers_count(void);
int32_t workers_current(void);
void workers_spread(uint64_t count, HybLoopWork work, const void *argument);
HybRange workers_take(HybShare *share);

#endif
