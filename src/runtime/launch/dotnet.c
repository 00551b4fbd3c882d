#include "launch/dotnet.h"

#include <stdio.h>

#define LIBRARY "Hybridizer.Runtime.CUDAImports"

/* .NET's hosting interface: hostfxr.h and coreclr_delegates.h. */
enum { GET_FUNCTION_POINTER = 6, UNMANAGED_CALLERS_ONLY = -1 };
typedef int (*GetFunction)(const char *, const char *, intptr_t, void *, void *, SystemFunction *);
typedef int32_t (*GetDelegate)(void *, int, GetFunction *);

enum { MOST_NAME_BYTES = 128 };

SystemFunction dotnet_find_function(const char *class_name, const char *method) {
  const char *error = NULL;
  void *host = system_open_library("libhostfxr.so", &error);
  GetDelegate get_delegate = host ? (GetDelegate)system_find_function(host, "hostfxr_get_runtime_delegate") : NULL;
  GetFunction get_function = NULL;
  if (get_delegate == NULL || get_delegate(NULL, GET_FUNCTION_POINTER, &get_function) != 0) return NULL;
  char type[MOST_NAME_BYTES];
  (void)snprintf(type, sizeof type, LIBRARY ".%s, " LIBRARY, class_name);
  SystemFunction found = NULL;
  get_function(type, method, UNMANAGED_CALLERS_ONLY, NULL, NULL, &found);
  return found;
}
