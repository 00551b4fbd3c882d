/* scratch.h: memory that a thread keeps from launch to launch. */
#ifndef RUNTIME_SCRATCH_H
#define RUNTIME_SCRATCH_H

#include <stdint.h>

typedef enum { SCRATCH_OUTPUT, SCRATCH_SHARED, SCRATCH_GANGS, SCRATCH_COUNT } ScratchUse;

/* 256-aligned memory that is the calling thread's until it ends or asks for more for that use; null without memory. */
uint8_t *scratch_take(ScratchUse use, int64_t size);
void scratch_free(ScratchUse use);

#endif
