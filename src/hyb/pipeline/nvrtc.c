#include "pipeline/nvrtc.h"

#include <string.h>

bool nvrtc_is_library(const char *compiler) {
  const char *name = system_file_name(compiler);
  return text_starts_with(name, "libnvrtc") || text_starts_with(name, "nvrtc64");
}

/* NVRTC asks the loader for this part of itself by name alone, which fails outside the loader's own folders. */
static void open_builtins(const char *path) {
  const char *error = NULL;
  StringList neighbours = system_list(system_parent(system_resolve(path)), "");
  FOR_EACH (neighbour, neighbours)
    if (strstr(system_file_name(neighbour), "nvrtc-builtins") && !strstr(system_file_name(neighbour), ".alt"))
      system_open_file_library(neighbour, &error);
}

const Nvrtc *nvrtc_open(const char *path) {
  const char *error = "it is not NVRTC of CUDA 12 or later";
  open_builtins(path);
  void *library = system_open_file_library(path, &error);
  Nvrtc *nvrtc = memory_allocate(sizeof *nvrtc);
#define FIND(name) (nvrtc->name = (__typeof__(nvrtc->name))system_find_function(library, "nvrtc" #name))
  if (library && FIND(GetErrorString) && FIND(Version) && FIND(GetNumSupportedArchs) && FIND(GetSupportedArchs) &&
      FIND(CreateProgram) && FIND(CompileProgram) && FIND(GetProgramLogSize) && FIND(GetProgramLog) &&
      FIND(GetPTXSize) && FIND(GetPTX) && FIND(GetCUBINSize) && FIND(GetCUBIN))
    return nvrtc;
  report_error("cannot load '%s': %s", path, error);
  return NULL;
}

StringList cuda_command(const char *compiler, const char *option) {
  StringList command = {0};
  char hyb[SYSTEM_PATH_BYTES];
  if (nvrtc_is_library(compiler) && system_program_path(hyb)) LIST_ADD(&command, string_format("%s", hyb), "--nvrtc");
  LIST_ADD(&command, compiler, option);
  return command;
}
