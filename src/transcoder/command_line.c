#include "command_line.h"

#include "support/files.h"
#include "support/flavors.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

const char command_line_usage[] =
    "Usage: hybridizer --dll-fullpaths 'App.dll;Library.dll' [options]\n"
    "Translates the methods marked [EntryPoint], and all that they reach, to CUDA and C++.\n\n"
    "  --dll-fullpaths LIST       the assemblies; the first names the output\n"
    "  --flavors LIST             any of " FLAVOR_NAMES " (default: CUDA)\n"
    "  --working-directory DIR    where the files go (default: generated-sources)\n"
    "  --builtins LIST            .builtins files, which map methods to native functions\n"
    "  --generate-line-info       add #line directives that lead to the C#\n"
    "  --debuggable               keep every local and loop as it was written, for gdb and cuda-gdb\n"
    "  --no-checks                leave out index, null, division, overflow, cast and array store checks\n"
    "  --reassociate              let sums of floats be grouped anew, which changes their last bits\n"
    "  --no-tuning                make no faster version of any loop\n"
    "  --text-program             for a C host: also translate, into text/, the formatting of what kernels print\n"
    "  --report-loops             say what was done with each parallel loop, or why not\n"
    "  --hints                    point out what may make a kernel slow\n"
    "  --check-shared-memory      on CPU flavors, find races and reads of shared memory that nothing wrote\n"
    "  --no-warn CODES            silence these warnings and notes\n"
    "  --warn-as-error CODES|all  make errors of these, or of all warnings\n"
    "  --kernel-trace-level N     keep the trace calls up to this level, 0 to 3 (default: none)\n"
    "  --kernel-trace-mask M      of these components (default: 0xffffffff)\n"
    "  --kernel-trace-block B     in this block (default: all)\n"
    "  --kernel-trace-ids A-B     for these global ids, both included (default: all)\n"
    "  --packages FILES           assemblies of other authors, apart by ';', whose entry points count too\n"
    "  --no-legacy-files          leave out the files that a project compiles with an nvcc command of its own\n"
    "  --framework-directory DIR  the .NET that runs the program: .../shared/Microsoft.NETCore.App/VERSION\n"
    "                             (default: the one that the first assembly targets)\n"
    "  --missing-dotnet N         that folder only stands in for .NET N: refuse kernels that reach its code\n"
    "  --kernel-library FILE      Hybridizer.KernelLibrary.dll (default: the installed one)\n"
    "  --depfile FILE             list the files that were read, for make or ninja\n"
    "  --dump-ir                  print the intermediate representation after each pass\n"
    "  --verify-ir                check it after each pass, not only after the last\n"
    "  --help, --version\n\n"
    "The project files of Hybridizer 3 pass a few more options; migration.md lists them.\n";

typedef struct {
  Diagnostics *diagnostics;
  char **next;
  const char *option;
  bool wants_licence;
} Parser;

static bool is_option(const Parser *parser, const char *name) {
  size_t length = strlen(name);
  return strncmp(parser->option, name, length) == 0 && (!parser->option[length] || parser->option[length] == '=');
}

static const char *take_value(Parser *parser) {
  const char *equals = strchr(parser->option, '=');
  if (equals) return equals + 1;
  if (!*parser->next)
    diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL, "'%s' needs a value", parser->option);
  return *parser->next++;
}

/* An empty MSBuild property leaves its option without a value. */
static const char *take_optional_value(Parser *parser) {
  return strchr(parser->option, '=') || (*parser->next && **parser->next != '-') ? take_value(parser) : "";
}

static void add_items(Arena *arena, StringList *list, const char *value, const char *separators) {
  StringList items = text_split(arena, value, separators);
  FOR_EACH (item, items) LIST_PUSH(arena, *list, item);
}

static void add_flavors(Parser *parser, StringList *flavors) {
  Arena *arena = parser->diagnostics->arena;
  StringList names = text_split(arena, take_value(parser), ";, ");
  FOR_EACH (name, names) {
    const Flavor *flavor = flavor_find(name);
    if (!flavor)
      diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL,
                       "the flavor '%s' is not supported; these are: " FLAVOR_NAMES, name);
    LIST_PUSH(arena, *flavors, flavor->name);
  }
}

/* The folders become part of #include directives, which have no escapes and start from another folder. */
static void add_header_folders(Parser *parser, StringList *headers) {
  Arena *arena = parser->diagnostics->arena;
  StringList pairs = text_split(arena, take_optional_value(parser), ";");
  FOR_EACH (pair, pairs) {
    const char *equals = strchr(pair, '=');
    const char *folder = equals ? system_absolute_path(arena, equals + 1) : NULL;
    if (equals && !folder) continue; /* such as one of the original's own */
    if (!folder || strpbrk(folder, "\"\r\n"))
      diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL,
                       "'%s' is not HEADER=FOLDER, with no quote or line break in the folder", pair);
    LIST_PUSH(arena, *headers, text_format(arena, "%.*s=%s", (int)(equals - pair), pair, folder));
  }
}

/* What the project files of Hybridizer 3's samples pass. */
static void parse_legacy_option(Parser *parser, LegacyOptions *options) {
  if (is_option(parser, "--additional-jit-headers"))
    add_header_folders(parser, &options->headers);
  else if (is_option(parser, "--jit-compil-options"))
    add_items(parser->diagnostics->arena, &options->compiler_options, take_value(parser), "; \t\r\n");
  else if (is_option(parser, "--jit-cuda-version"))
    take_optional_value(parser);
  else if (text_equal(parser->option, "--display-license-details"))
    parser->wants_licence = true;
  else if (!text_equal(parser->option, "--use-function-pointers") && !text_equal(parser->option, "--use-hybrid-arrays"))
    diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL, "unknown option '%s'", parser->option);
}

/* Decimal, or hexadecimal after 0x. Returns where it ends, or null if there is no number up to `largest`. */
static const char *read_number(const char *text, int64_t largest, int64_t *number) {
  if (!isdigit((unsigned char)*text)) return NULL;
  char *end;
  errno = 0;
  *number = strtoimax(text, &end, text_starts_with(text, "0x") || text_starts_with(text, "0X") ? 16 : 10);
  return errno || *number > largest ? NULL : end;
}

static int64_t take_number(Parser *parser, const char *meaning, int64_t largest) {
  int64_t number = 0;
  const char *value = take_value(parser), *end = read_number(value, largest, &number);
  if (!end || *end)
    diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL, "the %s '%s' is not a number from 0 to %" PRId64,
                     meaning, value, largest);
  return number;
}

static void take_trace_ids(Parser *parser, TraceOptions *trace) {
  const char *value = take_value(parser), *end = read_number(value, INT64_MAX, &trace->first_id);
  trace->last_id = trace->first_id;
  if (end && *end == '-') end = read_number(end + 1, INT64_MAX, &trace->last_id);
  if (!end || *end || trace->last_id < trace->first_id)
    diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL,
                     "the trace ids '%s' are not one id or a rising range such as 0-31", value);
}

static bool parse_kernel_option(Parser *parser, KernelOptions *options) {
  if (text_equal(parser->option, "--generate-line-info"))
    options->has_line_info = true;
  else if (text_equal(parser->option, "--debuggable"))
    options->is_debuggable = true;
  else if (text_equal(parser->option, "--no-checks"))
    options->has_checks = false;
  else if (text_equal(parser->option, "--reassociate"))
    options->may_reassociate = true;
  else if (text_equal(parser->option, "--no-tuning"))
    options->skips_tuning = true;
  else if (text_equal(parser->option, "--report-loops"))
    options->reports_loops = true;
  else if (text_equal(parser->option, "--hints"))
    options->gives_hints = true;
  else if (text_equal(parser->option, "--check-shared-memory"))
    options->checks_shared_memory = true;
  else if (is_option(parser, "--kernel-trace-level"))
    options->trace.level = (int)take_number(parser, "trace level", 3);
  else if (is_option(parser, "--kernel-trace-mask"))
    options->trace.mask = (uint32_t)take_number(parser, "trace mask", UINT32_MAX);
  else if (is_option(parser, "--kernel-trace-block"))
    options->trace.block = take_number(parser, "trace block", INT64_MAX);
  else if (is_option(parser, "--kernel-trace-ids"))
    take_trace_ids(parser, &options->trace);
  else if (text_equal(parser->option, "--dump-ir"))
    options->dumps = true;
  else if (text_equal(parser->option, "--verify-ir"))
    options->verifies = true;
  else
    return false;
  return true;
}

static void parse_option(Parser *parser, TranscoderOptions *options) {
  Arena *arena = parser->diagnostics->arena;
  if (is_option(parser, "--dll-fullpaths"))
    add_items(arena, &options->inputs, take_value(parser), ";");
  else if (is_option(parser, "--packages"))
    add_items(arena, &options->packages, take_value(parser), ";");
  else if (is_option(parser, "--flavors"))
    add_flavors(parser, &options->flavors);
  else if (is_option(parser, "--working-directory"))
    options->output_directory = take_value(parser);
  else if (is_option(parser, "--builtins"))
    add_items(arena, &options->builtins_files, take_optional_value(parser), ";");
  else if (is_option(parser, "--framework-directory"))
    options->framework_directory = take_value(parser);
  else if (is_option(parser, "--missing-dotnet"))
    options->missing_dotnet = (int)take_number(parser, "version of .NET", INT16_MAX);
  else if (is_option(parser, "--kernel-library"))
    options->kernel_library = take_value(parser);
  else if (is_option(parser, "--depfile"))
    options->dependency_file = take_value(parser);
  else if (is_option(parser, "--no-warn"))
    diagnostics_silence(parser->diagnostics, take_value(parser));
  else if (is_option(parser, "--warn-as-error"))
    diagnostics_promote(parser->diagnostics, take_value(parser));
  else if (text_equal(parser->option, "--text-program"))
    options->has_text_program = true;
  else if (text_equal(parser->option, "--no-legacy-files"))
    options->writes_legacy_files = false;
  else if (!parse_kernel_option(parser, &options->kernels))
    parse_legacy_option(parser, &options->legacy);
}

/* Projects of Hybridizer 3 copy the file to the output folder, and give only its name. */
static const char *find_builtins(Arena *arena, const TranscoderOptions *options, const char *name) {
  if (system_file_name(name) != name || system_file_exists(name)) return name;
  return text_format(arena, "%s/%s", options->output_directory, name);
}

static void complete(TranscoderOptions *options, Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  if (!options->inputs.count)
    diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "no assembly is given with --dll-fullpaths");
  if (!*options->output_directory)
    diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "the output folder is empty text");
  if (!options->flavors.count) LIST_PUSH(arena, options->flavors, "CUDA");
  FOR_EACH (name, options->builtins_files)
    options->builtins_files.items[name_index] = find_builtins(arena, options, name);
  if (options->framework_directory && !*options->framework_directory) options->framework_directory = NULL;
  const char *home = system_program_directory(arena);
  if (!options->kernel_library)
    options->kernel_library =
        text_format(arena, "%s/../lib/hybridizer/Hybridizer.KernelLibrary.dll", home ? home : ".");
  options->legacy.include_directory = text_format(arena, "%s/../include", home ? home : ".");
}

CommandLine command_line_read(char **arguments, Diagnostics *diagnostics) {
  TranscoderOptions options = {
      .output_directory = "generated-sources", .kernels = DEFAULT_KERNEL_OPTIONS, .writes_legacy_files = true};
  Parser parser = {.diagnostics = diagnostics, .next = arguments};
  while (*parser.next) {
    parser.option = *parser.next++;
    if (text_equal(parser.option, "--help")) return (CommandLine){.request = REQUEST_HELP};
    if (text_equal(parser.option, "--version")) return (CommandLine){.request = REQUEST_VERSION};
    parse_option(&parser, &options);
  }
  if (parser.wants_licence && !options.inputs.count) return (CommandLine){.shows_licence = true};
  complete(&options, diagnostics);
  return (CommandLine){REQUEST_TRANSLATION, parser.wants_licence, options};
}
