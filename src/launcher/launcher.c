/* launcher.c: starts .NET in this process on the assembly beside the program.
 * The SDK's apphost does the same, but finds .NET only through DOTNET_ROOT or in a system folder. This also tries the
 * installation that built the program and the one on PATH, so that an SDK unpacked anywhere needs no set-up. */
#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int hybridizer_launch(int argc, char **argv, const char *assembly, const char *build_dotnet_root);

/* hostfxr_main_startupinfo, as hostfxr.h declares it. */
typedef int (*HostMain)(int argc, char **argv, const char *host_path, const char *dotnet_root, const char *app_path);

static bool join(char path[PATH_MAX], const char *folder, size_t folder_length, const char *name) {
  return snprintf(path, PATH_MAX, "%.*s/%s", (int)folder_length, folder, name) < PATH_MAX;
}

/* The newest host library serves every runtime of an installation. */
static bool find_host_library(const char *root, char library[PATH_MAX]) {
  char folder[PATH_MAX];
  if (!root || !*root || !join(folder, root, strlen(root), "host/fxr")) return false;
  struct dirent **versions = NULL;
  int count = scandir(folder, &versions, NULL, versionsort);
  bool found = false;
  for (int i = count - 1; i >= 0; i--) {
    found = found || (snprintf(library, PATH_MAX, "%s/%s/libhostfxr.so", folder, versions[i]->d_name) < PATH_MAX &&
                      access(library, R_OK) == 0);
    free(versions[i]);
  }
  free((void *)versions);
  return found;
}

static const char *find_root_on_path(char root[PATH_MAX]) {
  const char *folders = getenv("PATH");
  while (folders && *folders) {
    size_t length = strcspn(folders, ":");
    char command[PATH_MAX];
    if (join(command, folders, length, "dotnet") && access(command, X_OK) == 0 && realpath(command, root)) {
      *strrchr(root, '/') = '\0';
      return root;
    }
    folders += length + (folders[length] == ':');
  }
  return NULL;
}

static int run(int argc, char **argv, const char *assembly, const char *root, const char *library) {
  char program[PATH_MAX];
  char application[PATH_MAX];
  if (!realpath("/proc/self/exe", program) ||
      !join(application, program, (size_t)(strrchr(program, '/') - program), assembly)) {
    fprintf(stderr, "%s: cannot tell which folder this program is in\n", argv[0]);
    return EXIT_FAILURE;
  }
  void *host = dlopen(library, RTLD_LAZY);
  HostMain host_main = host ? (HostMain)dlsym(host, "hostfxr_main_startupinfo") : NULL;
  if (!host_main) {
    fprintf(stderr, "%s: cannot start .NET: %s\n", argv[0], dlerror());
    return EXIT_FAILURE;
  }
  return host_main(argc, argv, program, root, application);
}

int hybridizer_launch(int argc, char **argv, const char *assembly, const char *build_dotnet_root) {
  char root_on_path[PATH_MAX];
  const char *roots[] = {getenv("DOTNET_ROOT"), build_dotnet_root, find_root_on_path(root_on_path), "/usr/share/dotnet",
                         "/usr/lib/dotnet"};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    char library[PATH_MAX];
    if (find_host_library(roots[i], library)) return run(argc, argv, assembly, roots[i], library);
  }
  fprintf(stderr,
          "%s: .NET was not found in DOTNET_ROOT, in '%s', on PATH or in the system's folders.\n"
          "Install the .NET runtime, or set DOTNET_ROOT to the folder that holds its dotnet command.\n",
          argv[0], build_dotnet_root);
  return EXIT_FAILURE;
}
