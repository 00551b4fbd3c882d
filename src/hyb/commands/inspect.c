/* inspect.c: `hyb inspect`, which describes a satellite. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "c_host/c_host.h"
#include "c_host/c_types.h"
#include "commands/commands.h"
#include "manifest/reader.h"
#include "pipeline/satellite_file.h"
#include "support/checksum.h"

typedef enum { AGE_UNKNOWN, AGE_CURRENT, AGE_PER_KERNEL, AGE_STALE } Age;

static const char *parameters_of(const HybManifest *manifest, const HybEntryPoint *entry) {
  StringList parameters = {0};
  for (int i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    LIST_ADD(&parameters,
             string_format("%s %s", c_types_display_name(&manifest->types[parameter->type]), parameter->name));
  }
  return list_join(parameters, ", ");
}

/* A GUID's text has its first three groups in the opposite order to its bytes. */
static bool assembly_has_mvid(const char *path, const char *mvid) {
  static const size_t places[] = {6, 4, 2, 0, 11, 9, 16, 14, 19, 21, 24, 26, 28, 30, 32, 34};
  unsigned char bytes[sizeof places / sizeof *places];
  if (strlen(mvid) != places[sizeof bytes - 1] + 2) return false;
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (unsigned char)strtol(string_format("%.2s", mvid + places[i]), NULL, 16);
  return system_file_holds(path, bytes, sizeof bytes);
}

static Age show_comparison(const char *path, bool matches) {
  printf("  %s: %s\n", path, matches ? "the same build" : "another build");
  return matches ? AGE_CURRENT : AGE_STALE;
}

static Age worse(Age first, Age second) {
  return first > second ? first : second;
}

static bool is_rewritten(const HybAssembly *assembly, const char *path) {
  FileContent file = system_read(path);
  return assembly->checksum && checksum_of(file.bytes, file.size) != assembly->checksum;
}

static Age compare_with_assembly(const HybAssembly *assembly, const char *path) {
  bool is_same_build = assembly_has_mvid(path, assembly->mvid);
  if (is_same_build ? !is_rewritten(assembly, path) : assembly->needs_same_build)
    return show_comparison(path, is_same_build);
  printf("  %s: %s\n", path, is_same_build ? "the same build, rewritten" : "another build");
  return AGE_PER_KERNEL;
}

static Age compare_with_assemblies(const HybManifest *manifest, const char *folder) {
  Age age = AGE_UNKNOWN;
  for (int i = 0; i < manifest->assembly_count && !manifest->assemblies[i].is_library; i++) {
    const char *path = string_format("%s/%s.dll", folder, manifest->assemblies[i].name);
    if (system_status(path).exists)
      age = worse(age, compare_with_assembly(&manifest->assemblies[i], path));
    else if (i == 0)
      break;
  }
  return age;
}

/* A C or C++ target has no assembly beside it, but records the one that it was built from. */
static Age compare_with_binaries(const HybAssembly *assembly, const char *folder) {
  const char *mark = string_format(C_HOST_MARK "%s ", assembly->name);
  const char *current = string_format("%s%s", mark, assembly->mvid);
  Age age = AGE_UNKNOWN;
  StringList paths = system_list(folder, "");
  for (int i = 0; i < paths.count; i++) {
    const char *path = paths.items[i];
    if (system_file_holds(path, mark, strlen(mark)))
      age = worse(age, show_comparison(path, system_file_holds(path, current, strlen(current))));
  }
  return age;
}

static void show_assemblies(const HybManifest *manifest) {
  puts("Built from:");
  for (int i = 0; i < manifest->assembly_count; i++) {
    const HybAssembly *assembly = &manifest->assemblies[i];
    /* Of the libraries only the first matters here, which is .NET's core. */
    if (assembly->is_library) {
      printf("  %s.dll, version %s\n", assembly->name, assembly->version);
      return;
    }
    printf("  %s.dll, MVID %s\n", assembly->name, assembly->mvid);
  }
}

static void show_cub_library(HybDigest wanted, const char *satellite) {
  const char *path = string_format(MANIFEST_CUB_PATH(satellite));
  FileContent file = system_read(path);
  if (file.bytes)
    show_comparison(path, manifest_describes(wanted, file.bytes, file.size));
  else
    printf("  %s: missing\n", path);
}

bool command_inspect(const char *path) {
  const HybManifest *manifest = satellite_open(path);
  if (!manifest) return false;
  printf("Flavor: %s\n", manifest->flavor);
  if (*manifest->architectures) printf("Architectures: %s\n", manifest->architectures);
  puts("Kernels:");
  for (int i = 0; i < manifest->entry_point_count; i++)
    if (!(manifest->entry_points[i].traits & HYB_TRAIT_IS_BLOCK_VARIANT))
      printf("  %s(%s)\n", manifest->entry_points[i].name, parameters_of(manifest, &manifest->entry_points[i]));
  show_assemblies(manifest);

  puts("Beside it:");
  Age age = compare_with_assemblies(manifest, system_parent(path));
  if (age == AGE_UNKNOWN && manifest->assembly_count > 0)
    age = compare_with_binaries(manifest->assemblies, system_parent(path));
  if (age == AGE_UNKNOWN) puts("  neither its assembly nor its program");
  if (manifest->cub_library.size > 0) show_cub_library(manifest->cub_library, path);
  printf("Stale: %s\n", age == AGE_UNKNOWN      ? "unknown"
                        : age == AGE_PER_KERNEL ? "only the kernels whose code differs, which a launch finds out"
                        : age == AGE_STALE      ? text_paint(stdout, COLOUR_RED, "yes")
                                                : text_paint(stdout, COLOUR_GREEN, "no"));
  return age != AGE_STALE;
}
