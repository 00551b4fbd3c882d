#include "steps/toolchain.h"

#include <string.h>

#include "base/programs.h"

/* nvcc runs a C++ compiler, so these reach it too. */
#define CXX_VARIABLES                                                                                                  \
  "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH COMPILER_PATH GCC_EXEC_PREFIX SOURCE_DATE_EPOCH "  \
  "CCC_OVERRIDE_OPTIONS INCLUDE LIB"
/* From INCLUDES on, these are the settings of nvcc.profile, which start from the environment's values. */
#define NVCC_VARIABLES                                                                                                 \
  "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN INCLUDES SYSTEM_INCLUDES LIBRARIES CUDAFE_FLAGS NVVM_FLAGS "        \
  "PTXAS_FLAGS OCG_FLAGS NVLINK_FLAGS"

static bool is_nvcc(const Plan *plan, const char *program) {
  return *program && text_equal(program, plan->nvcc);
}

static bool is_compiler(const Plan *plan, const char *program) {
  return is_nvcc(plan, program) || text_equal(program, plan->cxx);
}

static StringList variables_of(const Plan *plan, const char *program) {
  if (!is_compiler(plan, program)) return (StringList){0};
  return string_split(is_nvcc(plan, program) ? CXX_VARIABLES " " NVCC_VARIABLES : CXX_VARIABLES, " ");
}

/* The one that nvcc takes unless it is told of another. */
static const char *host_compiler(void) {
  const char *path = system_find_program(SYSTEM_IS_WINDOWS ? "cl" : "gcc");
  return path ? system_resolve(path) : "";
}

const char *toolchain_environment(const Plan *plan, const char *program) {
  Text lines = {.arena = memory_arena()};
  StringList names = variables_of(plan, program);
  if (is_compiler(plan, program)) text_print(&lines, "compiler=%s\n", program);
  FOR_EACH (name, names)
    if (*system_variable(name)) text_print(&lines, "%s=%s\n", name, text_quote(system_variable(name)));
  /* Of PATH, which differs from one shell to the next, only this counts. */
  if (is_nvcc(plan, program)) text_print(&lines, "gcc=%s\n", host_compiler());
  return text_string(&lines);
}

StringList toolchain_words(const Plan *plan, const Step *step) {
  StringList words = {0}, names = variables_of(plan, step->command.items[0]);
  FOR_EACH (word, step->command) {
    if (word_index == 0) continue;
    LIST_ADD(&words, word);
    if (*word == '-') list_add_list(&words, string_split(word, "=,"));
  }
  FOR_EACH (name, names)
    list_add_list(&words,
                  string_split(system_variable(name), text_ends_with(name, "PATH") ? SYSTEM_PATH_SEPARATOR : " =,\"'"));
  return words;
}

static void add_file(StringList *files, const char *path) {
  if (system_status(path).is_file) LIST_ADD(files, path);
}

StringList toolchain_files(const Plan *plan, const Step *step) {
  const char *program = step->command.items[0];
  StringList files = {0};
  /* hyb stands in for nvcc where that is a library. */
  if (!is_compiler(plan, program) && !list_contains(step->command, "--nvrtc")) return files;
  StringList words = toolchain_words(plan, step);
  FOR_EACH (word, words)
    if (!list_contains(step->inputs, word) && !list_contains(step->outputs, word) && !text_equal(word, step->depfile))
      add_file(&files, word + (*word == '@'));
  if (!is_nvcc(plan, program)) return files;
  /* These are packages of their own, so they can be updated apart from nvcc. */
  const char *toolkit = system_parent(system_parent(system_resolve(program)));
  StringList parts =
      string_split("bin/ptxas" SYSTEM_PROGRAM_ENDING " bin/nvcc.profile nvvm/bin/cicc" SYSTEM_PROGRAM_ENDING
                   " nvvm/libdevice/libdevice.10.bc",
                   " ");
  FOR_EACH (part, parts) add_file(&files, string_format("%s/%s", toolkit, part));
  add_file(&files, host_compiler());
  return files;
}

static void add_folder(StringList *folders, const char *path) {
  if (!list_contains(*folders, path) && system_status(path).is_directory) LIST_ADD(folders, path);
}

/* The folders that the command names, and those below the work directory that headers were found in. */
static StringList search_folders(const Plan *plan, const Step *step, StringList headers) {
  StringList folders = {0}, words = toolchain_words(plan, step);
  FOR_EACH (word, words) add_folder(&folders, word + (text_starts_with(word, "-I") ? strlen("-I") : 0));
  FOR_EACH (header, headers)
    if (!system_is_absolute(header)) add_folder(&folders, system_parent(header));
  return folders;
}

StringList toolchain_own_headers(const Plan *plan, const Step *step, StringList headers) {
  StringList own = {0}, folders = search_folders(plan, step, headers);
  FOR_EACH (header, headers) {
    bool is_own = !system_is_absolute(header);
    FOR_EACH (folder, folders) is_own |= text_starts_with(header, string_format("%s/", folder));
    if (is_own) LIST_ADD(&own, header);
  }
  return own;
}

/* A depfile does not say how a header was spelt, so every ending of its path is tried. */
StringList toolchain_shadowing_paths(const Plan *plan, const Step *step, StringList headers) {
  StringList paths = {0}, folders = search_folders(plan, step, headers);
  FOR_EACH (header, headers)
    for (const char *slash = strchr(header, '/'); slash; slash = strchr(slash + 1, '/'))
      FOR_EACH (folder, folders) LIST_ADD(&paths, string_format("%s%s", folder, slash));
  return paths;
}
