/* forward_compiler.c: stands in for a C++ compiler of Windows, of which Debian and conda-forge have none. It hands its
 * name and its arguments to cross-compile.sh, which Wine runs as a Linux program. */
#include "system/processes.h"
#include "system/windows/win32.h"

int main(int count, char **arguments) {
  typedef LONG(WINAPI * Spawn)(char *const *words, int waits);
  arguments = system_begin_program(&count, arguments);
  char **words = calloc((size_t)count + 2, sizeof *words);
  Spawn spawn = (Spawn)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll"), "__wine_unix_spawnvp");
  if (!words || !spawn) return EXIT_FAILURE;
  words[0] = CROSS_COMPILE;
  memcpy(words + 1, arguments, (size_t)count * sizeof *words);
  return spawn(words, TRUE) != 0;
}
