/* hybridizer.c: the transcoder's command line. */
#include "support/system.h"
#include "transcoder.h"

#include <stdio.h>
#include <string.h>

enum { EXIT_ERRORS = 1, EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: hybridizer --dll-fullpaths 'App.dll;Library.dll' [options]\n"
    "Translates the methods marked [EntryPoint], and all that they reach, to CUDA and C++.\n\n"
    "  --dll-fullpaths LIST       the assemblies; the first names the output\n"
    "  --flavors LIST             CUDA, OMP or both (default: CUDA)\n"
    "  --working-directory DIR    where the files go (default: generated-sources)\n"
    "  --generate-line-info       add #line directives that lead to the C#\n"
    "  --no-checks                leave out index, null, division and overflow checks\n"
    "  --framework-directory DIR  the .NET that runs the program: .../shared/Microsoft.NETCore.App/VERSION\n"
    "                             (default: the one that the first assembly targets)\n"
    "  --kernel-library FILE      Hybridizer.KernelLibrary.dll (default: the installed one)\n"
    "  --depfile FILE             list the files that were read, for make or ninja\n"
    "  --dump-ir                  print the intermediate representation after each pass\n"
    "  --verify-ir                check it after each pass, not only after the last\n"
    "  --help, --version\n";

typedef struct {
  Diagnostics *diagnostics;
  char **next;
  const char *option;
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

static void parse_option(Parser *parser, TranscoderOptions *options) {
  Arena *arena = parser->diagnostics->arena;
  if (is_option(parser, "--dll-fullpaths"))
    options->inputs = text_split(arena, take_value(parser), ";");
  else if (is_option(parser, "--flavors"))
    options->flavors = text_split(arena, take_value(parser), ";");
  else if (is_option(parser, "--working-directory"))
    options->output_directory = take_value(parser);
  else if (is_option(parser, "--framework-directory"))
    options->framework_directory = take_value(parser);
  else if (is_option(parser, "--kernel-library"))
    options->kernel_library = take_value(parser);
  else if (is_option(parser, "--depfile"))
    options->dependency_file = take_value(parser);
  else if (text_equal(parser->option, "--generate-line-info"))
    options->has_line_info = true;
  else if (text_equal(parser->option, "--no-checks"))
    options->has_checks = false;
  else if (text_equal(parser->option, "--dump-ir"))
    options->dumps = true;
  else if (text_equal(parser->option, "--verify-ir"))
    options->verifies = true;
  else
    diagnostics_fail(parser->diagnostics, DIAGNOSTIC_USAGE, NULL, "unknown option '%s'", parser->option);
}

static void complete(TranscoderOptions *options, Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  if (!options->inputs.count)
    diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "no assembly is given with --dll-fullpaths");
  if (!options->flavors.count) LIST_PUSH(arena, options->flavors, "CUDA");
  FOR_EACH (flavor, options->flavors)
    if (!text_equal(flavor, "CUDA") && !text_equal(flavor, "OMP"))
      diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL, "the flavor '%s' is not supported; CUDA and OMP are",
                       flavor);
  const char *home = system_program_directory(arena);
  if (!options->kernel_library)
    options->kernel_library =
        text_format(arena, "%s/../lib/hybridizer/Hybridizer.KernelLibrary.dll", home ? home : ".");
}

static int run(char **arguments, Diagnostics *diagnostics) {
  TranscoderOptions options = {.output_directory = "generated-sources", .has_checks = true};
  for (Parser parser = {diagnostics, arguments, NULL}; *parser.next;) {
    parser.option = *parser.next++;
    if (text_equal(parser.option, "--help")) return fputs(usage, stdout) < 0;
    if (text_equal(parser.option, "--version")) return puts("hybridizer " HYBRIDIZER_VERSION) < 0;
    parse_option(&parser, &options);
  }
  complete(&options, diagnostics);
  return transcode(&options, diagnostics) ? 0 : EXIT_ERRORS;
}

static int run_guarded(char **arguments, Arena *arena) {
  jmp_buf stop;
  arena->exhausted = &stop;
  Diagnostics diagnostics = {.arena = arena, .stop = &stop};
  if (setjmp(stop)) return EXIT_USAGE;
  return run(arguments, &diagnostics);
}

int main(int count, char **arguments) {
  Arena arena = {0};
  int status = run_guarded(arguments + (count > 0), &arena);
  arena.exhausted = NULL;
  arena_free(&arena);
  return status;
}
