#include "c_host/notes.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "manifest/static_values.h"
#include "manifest/writer.h"
#include "pipeline/assembly.h"
#include "pipeline/cpu_compiler.h"
#include "pipeline/translation.h"

#define PROGRAM "lib/hybridizer/Hybridizer.HostData.dll"
#define SECONDS_VARIABLE "HYBRIDIZER_INITIALISER_SECONDS"

enum { USUAL_SECONDS = 60, MOST_SECONDS = 1000000, MOST_SHOWN_BYTES = 1000 };

static const char *file_of(const HostSatellite *satellite, const char *ending) {
  return plan_flavor_file(satellite->plan, satellite->flavor->name, ending);
}

/* Starting .NET would slow down the build of a target that has none of these. */
static bool is_needed(const Plan *plan, HostSatellites satellites, bool has_enums) {
  static const char comment[] = "<member ";
  bool has_statics = false;
  FOR_EACH (satellite, satellites) has_statics |= satellite.manifest->static_count > 0 && satellite.entry_points.count;
  return has_statics || has_enums ||
         (satellites.count > 0 && system_file_holds(plan_file(plan, ".xml"), comment, strlen(comment)));
}

/* It names each initialiser before it runs it, for the case that the process dies there. */
static void show_output(const Plan *plan, const Step *step, const char *output, bool succeeded) {
  static const char start[] = "the build was running";
  (void)step;
  if (succeeded) return;
  for (const char *next = strstr(output, start); next; next = strstr(next + 1, start)) output = next;
  report_error("%s: %.*s", plan->name, MOST_SHOWN_BYTES, output);
}

static bool run_program(Build *build, HostSatellites satellites, const char *notes) {
  const Plan *plan = &build->plan;
  char *end = NULL;
  const char *setting = system_variable(SECONDS_VARIABLE);
  long seconds = *setting ? strtol(setting, &end, 10) : USUAL_SECONDS;
  if ((end && *end) || seconds < 1 || seconds > MOST_SECONDS)
    return report_error(SECONDS_VARIABLE " is '%s'; it must be a number from 1 to %d", setting, MOST_SECONDS);
  Step step = {.title = "run the static initialisers", .show_output = show_output};
  LIST_ADD(&step.inputs, plan_file(plan, ".dll"));
  list_add_list(&step.inputs, plan->references);
  /* On the very .NET that was translated. */
  LIST_ADD(&step.command, plan->dotnet, "exec", "--runtimeconfig", plan_file(plan, ".runtimeconfig.json"),
           "--fx-version", system_file_name(plan->framework_directory), system_installed_path(PROGRAM), notes,
           string_format("%ld", seconds), plan_file(plan, ".xml"), list_join(step.inputs, ";"));
  LIST_ADD(&step.inputs, plan_file(plan, ".xml"), system_installed_path(PROGRAM),
           system_installed_path(MANAGED_LIBRARY));
  LIST_ADD(&step.outputs, notes);
  FOR_EACH (satellite, satellites) {
    /* Not the satellite, which is linked again afterwards. */
    LIST_ADD(&step.inputs, translation_manifest(satellite.plan, satellite.flavor));
    LIST_ADD(&step.outputs, file_of(&satellite, ".statics"));
    LIST_ADD(&step.command, file_of(&satellite, ".dll"), file_of(&satellite, ".statics"),
             string_format(",%s", list_join(satellite.entry_points, ",")));
  }
  return steps_run(build, &step, 1);
}

static bool add_to_image(const HostSatellite *satellite) {
  const char *path = file_of(satellite, ".dll");
  FileContent file = system_read(path), values = system_read(file_of(satellite, ".statics"));
  if (!file.bytes || !values.bytes) return report_failure("read the parts of", path);
  size_t code_size = satellite->manifest->image.size;
  size_t start = (code_size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
  char *image = memcpy(memory_allocate(start + values.size), file.bytes, code_size);
  memcpy(image + start, values.bytes, values.size);
  Text whole = manifest_write_satellite(memory_arena(), *satellite->manifest, image, start + values.size);
  return system_write_content(path, (FileContent){whole.bytes, whole.length});
}

/* The paths are relative and need no escape. */
static bool add_to_library(Build *build, const HostSatellite *satellite) {
  const char *source = file_of(satellite, ".statics.c"), *library = file_of(satellite, ".dll");
  const char *manifest = system_file_name(translation_manifest(satellite->plan, satellite->flavor));
  const char *section = SYSTEM_IS_WINDOWS ? ".section .drectve\\n.ascii \\\" -export:" STATIC_VALUES_SYMBOL
                                            ",data\\\"\\n.section .rdata,\\\"dr\\\""
                                          : ".section .rodata";
  const char *text = string_format("__asm__(\"%s\\n.balign 16\\n.globl " STATIC_VALUES_SYMBOL "\\n" STATIC_VALUES_SYMBOL
                                   ":\\n.incbin \\\"%s\\\"\\n.text\");\n#include \"%s\"\n",
                                   section, file_of(satellite, ".statics"), manifest);
  Step step = {.title = string_format("link %s with its statics", library)};
  step.command = cpu_link_command(satellite->plan, file_of(satellite, ".o"), source, library);
  LIST_ADD(&step.inputs, source, file_of(satellite, ".statics"));
  LIST_ADD(&step.outputs, library);
  return system_update(source, text) && steps_run(build, &step, 1);
}

bool notes_gather(Build *build, HostSatellites satellites, bool has_enums, Map *notes) {
  if (!is_needed(&build->plan, satellites, has_enums)) return true;
  const char *path = plan_file(&build->plan, ".notes");
  if (!run_program(build, satellites, path)) return false;
  FOR_EACH (satellite, satellites) {
    if (system_status(file_of(&satellite, ".statics")).exists &&
        !(satellite.flavor->is_gpu ? add_to_image(&satellite) : add_to_library(build, &satellite)))
      return false;
  }
  FileContent file = system_read(path);
  if (!file.bytes) return report_failure("read", path);
  for (const char *key = file.bytes, *text = NULL; key < file.bytes + file.size; key = text + strlen(text) + 1) {
    text = key + strlen(key) + 1;
    *map_place_text(memory_arena(), notes, key) = (void *)text;
  }
  return true;
}

const char *notes_of_entry_point(const Map *notes, const char *kind, const HybEntryPoint *entry) {
  return map_get_text(notes, string_format("%s %s %s", kind, entry->symbol, entry->method.signature));
}

const char *notes_of_type(const Map *notes, const char *kind, const HybType *type, const char *member) {
  return map_get_text(notes, string_format("%s %s%s%s", kind, type->name, member ? " " : "", member ? member : ""));
}
