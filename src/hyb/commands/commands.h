/* commands.h: what hyb can do. Each reports its own errors. */
#ifndef HYB_COMMANDS_H
#define HYB_COMMANDS_H

#include <stdbool.h>

bool command_new(const char *name, const char *template_name);
/* Fails if something is missing that every build needs. */
bool command_doctor(void);
/* `words` are as for nvcc. */
bool command_nvrtc(const char *library, int count, char **words);
/* Also fails if the satellite is stale. */
bool command_inspect(const char *path);
bool command_explain(const char *code);
/* Prints docs/diagnostics.md. */
bool command_explain_all(void);

/* The exit statuses of diff. */
typedef enum { TRACES_AGREE, TRACES_DIFFER, TRACES_NOT_COMPARED } TraceVerdict;

/* The arguments end with a null. */
TraceVerdict command_trace_diff(char **arguments);

/* For build systems: see steps/plan.h and steps/stamp.h. */
bool command_build_plan(const char *path);
bool command_withdraw_plan(const char *path);
/* Takes away the satellites among the paths in a file, which has one on each line. */
bool command_withdraw_listed(const char *path);
/* Builds the satellites of a program's libraries again, where they were made for another .NET or platform than the
 * program's. In the plan's work directory, the file `satellites` lists the new ones and `replaced` the old. */
bool command_retarget_libraries(const char *path);
/* The plan's references are a project's packages, and its libraries the assemblies of other projects. In the work
 * directory, `assemblies` lists those that a satellite can take in, `flavors` what a program should build although it
 * asks for nothing, and `unserved` those with no CPU satellite for the platform. */
bool command_select_packages(const char *path);
/* Takes away the satellites and the stamp of each plan in the folder whose inputs have changed since it was built. */
bool command_withdraw_outdated(const char *directory);

#endif
