/* launcher.c: starts .NET in this process on the assembly beside the program.
 * The SDK's apphost does the same, but finds .NET only through DOTNET_ROOT or in a system folder. This also tries the
 * installation that built the program and the one on PATH, so that an SDK unpacked anywhere needs no set-up. */
#include "system/private_copy.h"

#include "system/dotnet_host.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int hybridizer_launch(int argc, char **argv, const char *assembly, const char *build_dotnet_root);

typedef struct {
  char folder[SYSTEM_PATH_BYTES];  /* with a folder in it for each version */
  char library[SYSTEM_PATH_BYTES]; /* the newest so far, or empty */
} HostSearch;

/* Compares numbers by their values, so that 10.0.1 comes after 9.0.12. */
static bool is_newer(const char *path, const char *other) {
  while (*path && *other) {
    char *rest = (char *)path + 1, *other_rest = (char *)other + 1;
    bool are_numbers = isdigit((unsigned char)*path) && isdigit((unsigned char)*other);
    long value = are_numbers ? strtol(path, &rest, 10) : *path;
    long other_value = are_numbers ? strtol(other, &other_rest, 10) : *other;
    if (value != other_value) return value > other_value;
    path = rest;
    other = other_rest;
  }
  return *path != '\0';
}

static void consider_version(void *context, const char *version) {
  HostSearch *search = context;
  char library[SYSTEM_PATH_BYTES];
  if (snprintf(library, sizeof library, "%s/%s/" SYSTEM_DOTNET_HOST, search->folder, version) < SYSTEM_PATH_BYTES &&
      is_newer(library, search->library) && system_file_exists(library))
    memcpy(search->library, library, sizeof library);
}

/* The newest host library serves every runtime of an installation. */
static bool find_host_library(const char *root, HostSearch *search) {
  return *root && snprintf(search->folder, sizeof search->folder, "%s/host/fxr", root) < SYSTEM_PATH_BYTES &&
         system_visit_directory(search->folder, consider_version, search) && *search->library;
}

static int run(int argc, char **argv, const char *assembly, const char *root, const char *library) {
  char program[SYSTEM_PATH_BYTES];
  char application[SYSTEM_PATH_BYTES];
  if (!system_program_path(program) || !system_path_beside(program, assembly, application)) {
    fprintf(stderr, "%s: cannot tell which folder this program is in\n", argv[0]);
    return EXIT_FAILURE;
  }
  const char *error = "its host library is too old";
  void *host = system_open_library(library, &error);
  SystemFunction host_main = host ? system_find_function(host, "hostfxr_main_startupinfo") : NULL;
  if (!host_main) {
    fprintf(stderr, "%s: cannot start .NET: %s\n", argv[0], error);
    return EXIT_FAILURE;
  }
  return system_call_dotnet_host(host_main, argc, argv, program, root, application);
}

int hybridizer_launch(int argc, char **argv, const char *assembly, const char *build_dotnet_root) {
  char on_path[SYSTEM_PATH_BYTES];
  const char *roots[] = {system_variable("DOTNET_ROOT"), build_dotnet_root,
                         system_search_program_folder("dotnet", on_path) ? on_path : "", SYSTEM_DOTNET_ROOTS};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    HostSearch search = {0};
    if (find_host_library(roots[i], &search)) return run(argc, argv, assembly, roots[i], search.library);
  }
  fprintf(stderr,
          "%s: .NET was not found in DOTNET_ROOT, in '%s', on PATH or in the system's folders.\n"
          "Install the .NET runtime, or set DOTNET_ROOT to the folder that holds its dotnet command.\n",
          argv[0], build_dotnet_root);
  return EXIT_FAILURE;
}
