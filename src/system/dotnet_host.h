/* dotnet_host.h: calls hostfxr_main_startupinfo, whose text is UTF-16 on Windows and UTF-8 elsewhere. */
#ifndef SYSTEM_DOTNET_HOST_H
#define SYSTEM_DOTNET_HOST_H

#include "system/libraries.h"

#ifdef _WIN32
#include "system/windows/win32.h"

#include <shellapi.h>

/* The arguments of `main` have lost what the code page lacks, so they are read again. */
static inline int system_call_dotnet_host(SystemFunction host_main, int count, char **arguments, const char *program,
                                          const char *root, const char *assembly) {
  typedef int (*HostMain)(int, wchar_t **, const wchar_t *, const wchar_t *, const wchar_t *);
  (void)arguments;
  WidePath wide_program, wide_root, wide_assembly;
  wchar_t **wide_arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  if (!wide_path(program, wide_program) || !wide_path(root, wide_root) || !wide_path(assembly, wide_assembly))
    return EXIT_FAILURE;
  return ((HostMain)host_main)(count, wide_arguments, wide_program, wide_root, wide_assembly);
}
#else
static inline int system_call_dotnet_host(SystemFunction host_main, int count, char **arguments, const char *program,
                                          const char *root, const char *assembly) {
  typedef int (*HostMain)(int, char **, const char *, const char *, const char *);
  return ((HostMain)host_main)(count, arguments, program, root, assembly);
}
#endif

#endif
