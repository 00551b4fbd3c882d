/* system.h: all that the runtime asks of the operating system. */
#ifndef RUNTIME_SYSTEM_H
#define RUNTIME_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

typedef pthread_mutex_t Lock;
typedef pthread_cond_t Condition;
typedef pthread_once_t Once;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT

void system_lock(Lock *lock);
void system_unlock(Lock *lock);
void system_wait(Condition *condition, Lock *lock);
/* At most. */
void system_wait_a_second(Condition *condition, Lock *lock);
void system_wake_all(Condition *condition);
void system_once(Once *once, void (*function)(void));
/* The thread is never joined. */
bool system_start_thread(void *(*function)(void *), void *argument);

typedef void (*Function)(void);

/* Each gives null on failure, with the cause in `*error`. The first takes a path, the second searches for a name. */
void *system_open_file_library(const char *path, const char **error);
void *system_open_library(const char *name, const char **error);
void system_close_library(void *library);
void *system_find_data(void *library, const char *symbol);
Function system_find_function(void *library, const char *symbol);
bool system_is_in_library(const void *address);

/* `size` bytes above `guard` bytes that trap any access; null without memory. Never freed. */
uint8_t *system_map_stack(size_t size, size_t guard);
/* Of the calling thread's stack; false if unknown. */
bool system_stack_bounds(uintptr_t *lowest, size_t *size);

typedef enum { SCRATCH_OUTPUT, SCRATCH_SHARED, SCRATCH_COUNT } ScratchUse;

/* 256-aligned memory that is the calling thread's until it ends or asks for more for that use; null without memory. */
uint8_t *system_thread_scratch(ScratchUse use, int64_t size);
void system_free_thread_scratch(ScratchUse use);

/* Whether the address is in some mapping of the process. */
bool system_is_mapped(const void *address);

int32_t system_processor_count(void);
void system_memory(int64_t *free_bytes, int64_t *total_bytes);
double system_milliseconds(void);

#endif
