#include "steps/plan.h"

#include <string.h>

#include "base/programs.h"

typedef struct {
  StringList lines;
  const char *missing_key;
} Reader;

static const char *read_text(Reader *reader, const char *key) {
  const char *start = string_format("%s=", key);
  for (int i = 0; i < reader->lines.count; i++)
    if (text_starts_with(reader->lines.items[i], start)) return reader->lines.items[i] + strlen(start);
  reader->missing_key = key;
  return "";
}

static const char *read_optional(Reader reader, const char *key) {
  return read_text(&reader, key);
}

static bool read_switch(Reader *reader, const char *key) {
  return text_equal(read_text(reader, key), "1");
}

static StringList read_list(Reader *reader, const char *key) {
  return string_split(read_text(reader, key), ";");
}

static const char *read_path(Reader *reader, const char *key) {
  return system_with_slashes(read_text(reader, key));
}

static StringList read_optional_paths(Reader reader, const char *key) {
  return string_split(read_path(&reader, key), ";");
}

static StringList read_paths(Reader *reader, const char *key, const char *base) {
  StringList paths = string_split(read_path(reader, key), ";");
  for (int i = 0; i < paths.count; i++)
    if (!system_is_absolute(paths.items[i])) paths.items[i] = string_format("%s/%s", base, paths.items[i]);
  return paths;
}

/* A bare name would not tell when the program is updated, or when PATH leads to another. */
static const char *read_program(Reader *reader, const char *key) {
  const char *name = read_text(reader, key), *path = system_find_program(name);
  return path ? path : name;
}

static bool is_one_of(const char *word, const char *words) {
  StringList list = string_split(words, " ");
  FOR_EACH (each, list)
    if (system_compare_ignoring_case(each, word) == 0) return true;
  return false;
}

/* Not 0, which is a level and a block. */
static const char *read_trace_option(Reader reader, const char *key) {
  const char *value = read_optional(reader, key);
  return is_one_of(value, " off false no disable ") ? "" : value;
}

/* A list of codes in which a switch's word stands for all warnings, or for none. */
static StringList read_promotions(Reader reader, const char *key) {
  StringList words = string_split(read_optional(reader, key), ";, "), codes = {0};
  for (int i = 0; i < words.count; i++) {
    if (is_one_of(words.items[i], " off false no n disable 0 ")) continue;
    LIST_ADD(&codes, is_one_of(words.items[i], " on true yes y enable 1 ") ? "all" : words.items[i]);
  }
  return codes;
}

/* A plan without these is still read, so that its satellites can be withdrawn after an update of the package. */
static void read_debugging_options(Reader reader, Plan *plan) {
  plan->report_loops = read_switch(&reader, "report-loops");
  plan->hints = read_switch(&reader, "hints");
  plan->check_shared_memory = read_switch(&reader, "check-shared-memory");
  plan->no_warn = read_list(&reader, "no-warn");
  plan->warnings_as_errors = read_promotions(reader, "warnings-as-errors");
  plan->trace.level = read_trace_option(reader, "trace-level");
  plan->trace.mask = read_trace_option(reader, "trace-mask");
  plan->trace.block = read_trace_option(reader, "trace-block");
  plan->trace.ids = read_trace_option(reader, "trace-ids");
}

/* .NET's other policies stay within a major version. */
static RollForward read_roll_forward(Reader reader) {
  const char *policy = read_optional(reader, "roll-forward");
  if (is_one_of(policy, " LatestMajor ")) return ROLL_FORWARD_TO_LATEST;
  return is_one_of(policy, " Major ") ? ROLL_FORWARD_IF_MISSING : ROLL_FORWARD_NEVER;
}

static bool environment_asks_for_steps(void) {
  const char *value = system_variable("HYBRIDIZER_VERBOSE");
  return *value && !text_equal(value, "0");
}

bool plan_read(const char *path, Plan *plan) {
  static const char ending[] = ".plan";
  const char *text = text_ends_with(path, ending) ? system_read(path).bytes : NULL;
  if (!text) return report_error("cannot read the plan '%s'", path);
  Reader reader = {.lines = string_split(text, "\r\n")};
  path = system_with_slashes(path);
  plan->path = system_is_absolute(path) ? path : string_format("%s/%s", system_resolve("."), path);
  plan->work_directory = string_format("%.*s", (int)(strlen(plan->path) - strlen(ending)), plan->path);

  plan->name = read_text(&reader, "name");
  plan->source_directory = read_path(&reader, "source-directory");
  plan->output_directory = read_path(&reader, "output-directory");
  const char *kind = read_optional(reader, "kind");
  plan->kind = text_equal(kind, "host") ? PLAN_HOST : text_equal(kind, "library") ? PLAN_LIBRARY : PLAN_PROGRAM;
  plan->binary = read_optional(reader, "binary");
  plan->embed = text_equal(read_optional(reader, "embed"), "1");
  plan->libraries = read_optional_paths(reader, "libraries");
  plan->sources = read_paths(&reader, "sources", plan->source_directory);
  plan->references = read_paths(&reader, "references", plan->source_directory);
  plan->overrides = (StringList){0};
  plan->packages = read_optional_paths(reader, "packages");
  plan->defines = read_list(&reader, "defines");
  plan->builtins = read_paths(&reader, "builtins", plan->source_directory);
  plan->flavors = read_list(&reader, "flavors");
  plan->source_flavors = read_list(&reader, "source-flavors");
  plan->cuda_architectures = read_list(&reader, "cuda-architectures");
  plan->nvcc_flags = read_list(&reader, "nvcc-flags");
  plan->debug = read_switch(&reader, "debug");
  plan->line_info = read_switch(&reader, "line-info");
  plan->fast_math = read_switch(&reader, "fast-math");
  plan->checks = read_switch(&reader, "checks");
  read_debugging_options(reader, plan);
  plan->verbose = read_switch(&reader, "verbose") || environment_asks_for_steps();
  plan->editor.directory = read_optional(reader, "editor-directory");
  plan->editor.cmake = read_optional(reader, "cmake");
  plan->editor.configuration = read_optional(reader, "configuration");

  plan->dotnet = read_program(&reader, "dotnet");
  plan->dotnet_version = read_text(&reader, "dotnet-version");
  plan->csc = read_path(&reader, "csc");
  plan->targeting_pack = read_path(&reader, "targeting-pack");
  plan->framework_directory = read_path(&reader, "framework-directory");
  plan->dotnet_roots = read_optional_paths(reader, "dotnet-roots");
  plan->roll_forward = read_roll_forward(reader);
  plan->framework_is_stand_in = false;
  plan->platform = read_optional(reader, "platform");
  plan->cxx = read_program(&reader, "cxx");
  plan->nvcc = read_program(&reader, "nvcc");
  plan->satellites_only = list_contains(reader.lines, "satellites-only=1");
  if (plan->satellites_only) return true;
  return !reader.missing_key || report_error("the plan '%s' has no '%s'; configure again", path, reader.missing_key);
}

bool plan_is_for_debugger(const Plan *plan) {
  return plan->debug && plan->line_info;
}

const char *plan_file(const Plan *plan, const char *ending) {
  return string_format("%s%s", plan->name, ending);
}

const char *plan_flavor_file(const Plan *plan, const char *flavor, const char *ending) {
  return string_format("%s_%s%s", plan->name, flavor, ending);
}

const char *plan_package_named(const Plan *plan, const char *path) {
  FOR_EACH (package, plan->references)
    if (text_equal(system_file_name(package), system_file_name(path))) return package;
  return NULL;
}

bool plan_write_lines(const Plan *plan, const char *name, StringList lines) {
  return system_update(string_format("%s/%s", plan->work_directory, name), list_join(lines, "\n"));
}
