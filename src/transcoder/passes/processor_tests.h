/* processor_tests.h: folds IsSupported and IsHardwareAccelerated where the program asks through a method, a property or
 * a static readonly flag of its own. The host's flag tells of the host's processor, so its initialiser is translated.
 *
 *   static readonly bool Wide = Avx2.IsSupported && Enabled;   if (Wide) ...   ->   if (false) ...
 *
 * Limits: only a bool, and only where the answer is a constant on the target. Other constant methods stay calls. */
#ifndef HYBRIDIZER_PROCESSOR_TESTS_H
#define HYBRIDIZER_PROCESSOR_TESTS_H

#include "ir/program.h"

bool fold_processor_tests(Function *function);

#endif
