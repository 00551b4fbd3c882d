/* instructions.h: PROCESSOR_HAS(AVX2, "avx2") tells whether this processor has an extension of x86-64, given the C
 * library's and the compiler's name for it. */
#ifndef SYSTEM_INSTRUCTIONS_H
#define SYSTEM_INSTRUCTIONS_H

#if defined __x86_64__ && __has_include(<sys/platform/x86.h>)
/* Unlike the compiler's test, glibc's follows GLIBC_TUNABLES, as its vector functions do. */
#include <sys/platform/x86.h>
#define PROCESSOR_HAS(feature, name) CPU_FEATURE_ACTIVE(feature)
#elif defined __x86_64__
#define PROCESSOR_HAS(feature, name) __builtin_cpu_supports(name)
#else
#define PROCESSOR_HAS(feature, name) 0
#endif

#endif
