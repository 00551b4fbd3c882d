/* translation.h: from NAME.dll to the generated code. Every option that the transcoder gets is decided here. */
#ifndef HYB_TRANSLATION_H
#define HYB_TRANSLATION_H

#include "steps/step.h"
#include "support/flavors.h"

bool translation_build(Build *build);
/* The file of a flavor's kernels. */
const char *translation_source(const Plan *plan, const Flavor *flavor);
/* Translates into `folder`, with or without #line. */
StringList translation_command(const Plan *plan, const char *folder, bool line_info);

#endif
