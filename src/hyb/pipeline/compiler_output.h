/* compiler_output.h: what nvcc and the C++ compiler say about generated code, in terms of the user's own files. */
#ifndef HYB_COMPILER_OUTPUT_H
#define HYB_COMPILER_OUTPUT_H

#include "steps/plan.h"

/* The compilers look for a user's headers in links to these folders, since nvcc would garble their real names. */
StringList compiler_header_folders(const Plan *plan);
const char *compiler_header_link(const Plan *plan, int index);
/* The option that finds our own headers. */
const char *compiler_include_option(void);
bool compiler_link_headers(const Plan *plan, const char *source);

/* Prints the output of compiling `source`, with real paths, and with the C# line that asks for each header named. */
void compiler_output_show(const Plan *plan, const char *source, const char *output);

#endif
