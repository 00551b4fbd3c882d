/* doctor.c: `hyb doctor`, which checks the tools that a build runs and the GPUs that a program would use. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/programs.h"
#include "commands/commands.h"
#include "pipeline/architectures.h"
#include "pipeline/nvrtc.h"

enum { OLDEST_DOTNET = 8, OLDEST_CUDA = 12, OLDEST_CMAKE_MINOR = 25 };
/* The first drivers of CUDA 12 and of CUDA 13. */
enum { DRIVER_FOR_12 = 525, DRIVER_FOR_13 = 580 };

#define COMMAND(...) command_of((const char *[]){__VA_ARGS__, NULL})

static StringList command_of(const char *const *words) {
  StringList command = {0};
  list_add_array(&command, words);
  return command;
}

static bool found(const char *subject, const char *detail) {
  printf("%s %s: %s\n", text_paint(stdout, COLOUR_GREEN, "ok     "), subject, detail);
  return true;
}

/* Without something that is not needed, kernels still run on the CPU. */
static bool missing(bool is_needed, const char *subject, const char *detail, const char *fix) {
  printf("%s %s: %s\n        fix: %s\n",
         is_needed ? text_paint(stdout, COLOUR_RED, "error  ") : text_paint(stdout, COLOUR_YELLOW, "warning"), subject,
         detail, fix);
  return false;
}

static void add_from_variable(StringList *candidates, const char *variable, const char *ending) {
  const char *value = system_variable(variable);
  if (*value) LIST_ADD(candidates, string_format("%s%s", value, ending));
}

static const char *first_program(StringList candidates) {
  for (int i = 0; i < candidates.count; i++) {
    const char *path = system_find_program(candidates.items[i]);
    if (path) return path;
  }
  return NULL;
}

/* The rest of the line after `label` in what the command prints, or "". */
static const char *ask(StringList command, const char *label) {
  const char *output = system_capture(command);
  const char *start = output ? strstr(output, label) : NULL;
  if (!start) return "";
  start += strlen(label);
  return string_format("%.*s", (int)strcspn(start, "\r\n"), start);
}

/* The candidates are in the order of HybridizerTools.cmake, as are those for nvcc and the C++ compiler. */
static bool check_dotnet(void) {
  StringList candidates = {0};
  add_from_variable(&candidates, "DOTNET_ROOT", "/dotnet");
  LIST_ADD(&candidates, "dotnet");
  add_from_variable(&candidates, "CONDA_PREFIX", "/lib/dotnet/dotnet");
  add_from_variable(&candidates, "HOME", "/.dotnet/dotnet");
  LIST_ADD(&candidates, "/usr/share/dotnet/dotnet", "/usr/lib/dotnet/dotnet");
  add_from_variable(&candidates, "ProgramFiles", "/dotnet/dotnet");
  const char *own = system_read(system_installed_path("lib/cmake/Hybridizer/dotnet-root")).bytes;
  if (own) LIST_ADD(&candidates, string_format("%.*s/dotnet", (int)strcspn(own, "\r\n"), own));
  for (int i = 0; i < candidates.count; i++) {
    const char *dotnet = system_find_program(candidates.items[i]);
    StringList sdks =
        dotnet ? system_list(string_format("%s/sdk", system_parent(system_resolve(dotnet))), "") : (StringList){0};
    StringList versions = {0};
    for (int j = 0; j < sdks.count; j++) {
      const char *version = system_file_name(sdks.items[j]);
      if (strtol(version, NULL, 10) >= OLDEST_DOTNET) LIST_ADD(&versions, version);
    }
    if (versions.count > 0) return found(".NET SDK", string_format("%s (%s)", list_join(versions, ", "), dotnet));
  }
  return missing(true, ".NET SDK", "none of version 8 or later",
                 "install one (the package dotnet-sdk-10.0), or set DOTNET_ROOT to the folder of its dotnet command");
}

static bool check_cmake(void) {
  const char *cmake = system_find_program("cmake");
  const char *version = cmake ? ask(COMMAND(cmake, "--version"), "version ") : "";
  char *rest = NULL;
  long major = strtol(version, &rest, 10);
  if (major < 3 || (major == 3 && (!*rest || strtol(rest + 1, NULL, 10) < OLDEST_CMAKE_MINOR)))
    return missing(false, "CMake", cmake ? string_format("'%s' is too old", version) : "not on PATH",
                   "install CMake 3.25 or later, unless you build with MSBuild only");
  found("CMake", string_format("%s (%s)", version, cmake));
  const char *tool = first_program(COMMAND("ninja", "make"));
  return tool ? found("Build tool", tool) : missing(false, "Build tool", "none on PATH", "install ninja-build or make");
}

static bool check_compiler(void) {
  StringList candidates = {0};
  add_from_variable(&candidates, "CXX", "");
  LIST_ADD(&candidates, "c++", "g++", "clang++");
  const char *cxx = first_program(candidates);
  if (!cxx) {
    missing(false, "C++ compiler", "none on PATH",
            "install g++, or set CXX. Until then the CPU runs kernels as .NET methods");
    return true;
  }
  if (!system_capture(COMMAND(cxx, "-std=c++17", "-fopenmp", "-fsyntax-only", "-include", "omp.h", "-x", "c++",
                              SYSTEM_NULL_DEVICE)))
    return missing(true, "C++ compiler", string_format("%s cannot compile C++17 with OpenMP", cxx),
                   "install g++, or for clang the package libomp-dev");
  return found("C++ compiler", string_format("%s (%s), with OpenMP", ask(COMMAND(cxx, "-dumpversion"), ""), cxx));
}

/* Returns nvcc if it works. */
static const char *check_toolkit(long *major) {
  StringList candidates = {0};
  add_from_variable(&candidates, "CUDACXX", "");
  add_from_variable(&candidates, "CUDAToolkit_ROOT", "/bin/nvcc");
  add_from_variable(&candidates, "CUDA_PATH", "/bin/nvcc");
  add_from_variable(&candidates, "CUDA_HOME", "/bin/nvcc");
  LIST_ADD(&candidates, "nvcc", "/usr/local/cuda/bin/nvcc", "/opt/cuda/bin/nvcc");
  const char *nvcc = first_program(candidates);
  const char *version = nvcc ? ask(COMMAND(nvcc, "--version"), ", V") : "";
  *major = strtol(version, NULL, 10);
  if (*major < OLDEST_CUDA) {
    missing(false, "CUDA Toolkit", nvcc ? string_format("%s is not of version 12 or later", nvcc) : "no nvcc",
            "to build for the GPU, install the CUDA Toolkit 12 or 13 or just its NVRTC, or set CUDA_PATH to it");
  } else if (!system_capture(COMMAND(nvcc, "-E", "-x", "cu", SYSTEM_NULL_DEVICE))) {
    missing(false, "CUDA Toolkit", string_format("%s does not work with its host compiler", nvcc),
            "install a g++ that this toolkit supports, and name it in CMAKE_CUDA_HOST_COMPILER");
  } else {
    found("CUDA Toolkit", string_format("%s (%s)", version, nvcc));
    return nvcc;
  }
  return NULL;
}

/* Returns the library if it works. The folders are those of HybridizerTools.cmake. */
static const char *check_nvrtc(long *major) {
  StringList roots = {0},
             variables = string_split("CUDAToolkit_ROOT CUDA_PATH CUDA_HOME CONDA_PREFIX LD_LIBRARY_PATH PATH", " ");
  StringList folders = string_split(". lib64 lib bin/x64 bin Library/bin", " ");
  StringList names = string_split("libnvrtc.so.13 libnvrtc.so.12 nvrtc64_130_0.dll nvrtc64_120_0.dll", " ");
  FOR_EACH (variable, variables) list_add_list(&roots, string_split(system_variable(variable), SYSTEM_PATH_SEPARATOR));
  LIST_ADD(&roots, "/usr/local/cuda", "/opt/cuda", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu");
  FOR_EACH (root, roots)
    for (int i = 0; i < folders.count * names.count; i++) {
      const char *path = string_format("%s/%s/%s", root, folders.items[i / names.count], names.items[i % names.count]);
      const char *version = system_file_exists(path) ? ask(cuda_command(path, "--version"), ", V") : "";
      if (!*version) continue;
      *major = strtol(version, NULL, 10);
      found("NVRTC", string_format("%s (%s), for builds without nvcc or its host compiler", version, path));
      return path;
    }
  return NULL;
}

static void check_driver(const char *version, long toolkit) {
  int needed = toolkit > OLDEST_CUDA ? DRIVER_FOR_13 : DRIVER_FOR_12;
  if (strtol(version, NULL, 10) >= needed)
    found("Driver", version);
  else
    missing(false, "Driver", string_format("%s is too old for this toolkit", version),
            string_format("install NVIDIA's driver %d or later, or build with an older toolkit", needed));
}

static void check_gpus(const char *nvcc, long toolkit) {
  const char *tool = system_find_program("nvidia-smi");
  const char *output =
      tool ? system_capture(COMMAND(tool, "--query-gpu=driver_version,compute_cap,name", "--format=csv,noheader")) : "";
  StringList cards = string_split(output ? output : "", "\n");
  if (cards.count == 0)
    missing(false, "Driver", tool ? "nvidia-smi lists no GPU" : "no nvidia-smi",
            "to run on a GPU, install NVIDIA's driver; in a container, pass the GPU in. Kernels run on the CPU");
  const char *codes = nvcc && cards.count > 0 ? system_capture(cuda_command(nvcc, "--list-gpu-code")) : NULL;
  for (int i = 0; i < cards.count; i++) {
    StringList fields = string_split(text_replace(cards.items[i], ", ", "\n"), "\n");
    if (fields.count < 3) continue;
    if (i == 0) check_driver(fields.items[0], toolkit);
    const char *architecture = text_replace(fields.items[1], ".", "");
    const char *subject = string_format("GPU %d", i);
    const char *detail = string_format("%s, architecture %s", fields.items[2], architecture);
    if (strtol(architecture, NULL, 10) < OLDEST_ARCHITECTURE)
      missing(false, subject, string_format("%s, which is too old", detail),
              string_format("use a card of architecture %d or later. Without one, kernels run on the CPU",
                            OLDEST_ARCHITECTURE));
    else if (!codes || list_contains(string_split(codes, "\n"), string_format("sm_%s", architecture)))
      found(subject, detail);
    else
      missing(false, subject, string_format("%s, which this toolkit does not know", detail),
              "use a toolkit that does: CUDA 12 for cards before architecture 75, the latest for new ones");
  }
}

bool command_doctor(void) {
  bool has_dotnet = check_dotnet();
  bool has_compiler = check_compiler();
  check_cmake();
  long toolkit = 0;
  const char *nvcc = check_toolkit(&toolkit);
  check_gpus(nvcc ? nvcc : check_nvrtc(&toolkit), toolkit);
  return has_dotnet && has_compiler;
}
