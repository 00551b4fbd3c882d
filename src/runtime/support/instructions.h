/* instructions.h: whether this processor has an extension of x86-64, given glibc's and the compiler's name for it. */
#ifndef RUNTIME_INSTRUCTIONS_H
#define RUNTIME_INSTRUCTIONS_H

#ifndef __x86_64__
#define PROCESSOR_HAS(feature, name) 0
#elif __has_include(<sys/platform/x86.h>)
/* Unlike the compiler's test, this one follows GLIBC_TUNABLES, as the C library's vector functions do. */
#include <sys/platform/x86.h>
#define PROCESSOR_HAS(feature, name) CPU_FEATURE_ACTIVE(feature)
#else
#define PROCESSOR_HAS(feature, name) __builtin_cpu_supports(name)
#endif

#endif
