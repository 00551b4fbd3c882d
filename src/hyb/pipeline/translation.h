/* translation.h: from NAME.dll to the generated code. Every option that the transcoder gets is decided here. */
#ifndef HYB_TRANSLATION_H
#define HYB_TRANSLATION_H

#include "steps/step.h"
#include "support/flavors.h"

/* In the work directory. */
#define TRANSLATION_DEPFILE "transcoder.d"

bool translation_build(Build *build);
/* The .dll files of a work directory, apart from the satellites. */
StringList translation_assemblies_in(const Plan *plan, const char *folder);
/* The file of a flavor's kernels. */
const char *translation_source(const Plan *plan, const Flavor *flavor);
const char *translation_manifest(const Plan *plan, const Flavor *flavor);
/* The transcoder's text program is built as the OMP satellite of this plan. False if the kernels need none. */
bool translation_text_plan(const Plan *plan, Plan *text);
/* Translates into `folder`, with or without #line. */
StringList translation_command(const Plan *plan, const char *folder, bool line_info);

#endif
