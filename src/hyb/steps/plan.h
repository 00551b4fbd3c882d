/* plan.h: what a build system asks for, in words that name no compiler flag.
 * A plan is a file STEM.plan of `key=value` lines, with `;` between the items of a list and 0 or 1 for a switch. Its
 * intermediate files go to the folder STEM. The plans of one build tree lie side by side. */
#ifndef HYB_PLAN_H
#define HYB_PLAN_H

#include "base/text.h"
#include "support/runtimes.h"

typedef enum {
  PLAN_PROGRAM, /* a .NET program, which a plan without a `kind` describes */
  PLAN_HOST,    /* the kernels of a C or C++ target */
  PLAN_LIBRARY, /* those, and an assembly for other plans to reference */
} PlanKind;

typedef struct {
  const char *path;
  const char *work_directory;

  const char *name; /* of the assembly */
  const char *source_directory;
  const char *output_directory;
  const char *binary; /* the name of the target's own file in the output directory, or "" */
  PlanKind kind;
  bool embed; /* the satellites and the runtime go into the target, not beside it */
  StringList sources;
  StringList references;
  StringList overrides; /* the file names of those references that take the place of one of .NET's assemblies */
  StringList libraries; /* the NAME.assemblies of kernel libraries, each of which lists files beside it to reference;
                           for --retarget-libraries, their plans */
  StringList packages;  /* the assemblies of packages in the work directory whose entry points count too */
  StringList defines;
  StringList builtins;
  StringList flavors;        /* get a satellite */
  StringList source_flavors; /* get generated code */
  StringList cuda_architectures;
  StringList nvcc_flags;
  bool debug;
  bool line_info;
  bool fast_math;
  bool checks;
  bool report_loops;
  bool hints;
  bool check_shared_memory;
  StringList no_warn;
  StringList warnings_as_errors; /* codes, or "all" */
  struct {
    const char *level, *mask, *block, *ids; /* as the user wrote them; empty for the default */
  } trace;
  bool verbose;
  struct {
    const char *directory, *cmake, *configuration; /* without a directory, no project is written for editors */
  } editor;
  /* MSBuild puts the assembly in the work directory and takes the satellites from there. Other keys may be missing. */
  bool satellites_only;

  const char *dotnet;
  const char *dotnet_version; /* the major one */
  const char *csc;
  const char *targeting_pack;
  const char *framework_directory; /* or "", for the runtime that a program gets from the first of these roots */
  StringList dotnet_roots;
  RollForward roll_forward;
  bool framework_is_stand_in; /* the program's own .NET is not installed, so kernels may use none of this one's IL */
  const char *platform;       /* .NET's identifier of the one that CPU satellites are for; only MSBuild gives it */
  const char *cxx;
  const char *nvcc;
} Plan;

bool plan_read(const char *path, Plan *plan);
/* Line info alone leaves the code as fast as ever, which is what a profiler needs. */
bool plan_is_for_debugger(const Plan *plan);
/* The name of one of its files, such as plan_file(plan, ".dll"). */
const char *plan_file(const Plan *plan, const char *ending);
/* NAME_FLAVOR, then the ending. */
const char *plan_flavor_file(const Plan *plan, const char *flavor, const char *ending);
/* The one of its references that has the same file name as `path`, or null. */
const char *plan_package_named(const Plan *plan, const char *path);
/* Answers the build system, in a file of the work directory. */
bool plan_write_lines(const Plan *plan, const char *name, StringList lines);

#endif
