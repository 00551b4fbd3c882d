#include "outputs.h"

#include "emit/cub.h"
#include "emit/emit.h"
#include "manifest/writer.h"
#include "support/flavors.h"

#include <errno.h>
#include <string.h>

static const char *output_path(const Outputs *outputs, const char *flavor, const char *ending) {
  return text_format(outputs->arena, "%s/%s_%s.%s", outputs->options->output_directory, outputs->name, flavor, ending);
}

static const char *source_path(const Outputs *outputs, const char *flavor) {
  return output_path(outputs, flavor, flavor_find(flavor)->is_gpu ? "cu" : "cpp");
}

/* hyb joins a GPU's block to the fat binary. A CPU's is compiled into the library. */
static const char *manifest_path(const Outputs *outputs, const char *flavor) {
  return output_path(outputs, flavor, flavor_find(flavor)->is_gpu ? "manifest" : "manifest.c");
}

static const char *cub_path(const Outputs *outputs) {
  return output_path(outputs, "CUDA", "cub.cu");
}

static const char *legacy_path(const Outputs *outputs, const char *name) {
  return text_format(outputs->arena, "%s/%s", outputs->options->output_directory, name);
}

static bool has_legacy_files(const Outputs *outputs, const char *flavor) {
  return outputs->options->writes_legacy_files && flavor_find(flavor)->is_gpu;
}

static void keep_output(Outputs *outputs, const char *path, Text text) {
  LIST_PUSH(outputs->arena, outputs->files,
            ((Output){path, text_copy(outputs->arena, text.bytes, text.length), text.length}));
}

/* Whether the file exists tells a build whether to compile it, so an old one must go. */
static void keep_cub_output(Outputs *outputs, const Program *program) {
  Text text = emit_cub(program->arena, program->primitive_calls);
  if (text.length)
    keep_output(outputs, cub_path(outputs), text);
  else
    system_remove_file(cub_path(outputs));
}

static void note_dependencies(Outputs *outputs, const Universe *universe) {
  FOR_EACH (assembly, universe->assemblies) {
    const char *paths[] = {assembly->image.file.path, assembly->pdb ? assembly->pdb->file.path : NULL};
    for (int i = 0; i < COUNT_OF(paths) && paths[i]; i++)
      LIST_PUSH(outputs->arena, outputs->dependencies, text_format(outputs->arena, "%s", paths[i]));
  }
}

void outputs_add(Outputs *outputs, Unit *unit) {
  Program *program = unit->program;
  const char *flavor = program->universe->flavor;
  const char *source = source_path(outputs, flavor);
  keep_output(outputs, source, emit_source(unit, system_file_name(source)));
  bool is_gpu = flavor_find(flavor)->is_gpu;
  keep_output(outputs, manifest_path(outputs, flavor),
              (is_gpu ? manifest_write_block : manifest_write_source)(unit->arena, emit_manifest(unit)));
  if (is_gpu) keep_cub_output(outputs, program);
  if (has_legacy_files(outputs, flavor)) {
    LegacyFiles files = emit_legacy(program, &outputs->options->legacy);
    FOR_EACH (file, files) keep_output(outputs, legacy_path(outputs, file.name), file.text);
  }
  note_dependencies(outputs, program->universe);
}

static void add_make_path(Text *text, const char *path) {
  for (const char *at = path; *at; at++)
    text_print(text, "%s%c", *at == '$' ? "$" : *at == ' ' || *at == '#' ? "\\" : "", *at);
}

static void add_dependency_file(Outputs *outputs) {
  Text text = {.arena = outputs->arena};
  add_make_path(&text, outputs->files.items[0].path);
  text_add(&text, ":");
  FOR_EACH (dependency, outputs->dependencies) {
    text_add(&text, " \\\n  ");
    add_make_path(&text, dependency);
  }
  text_add(&text, "\n");
  keep_output(outputs, outputs->options->dependency_file, text);
}

void outputs_write(Outputs *outputs, Diagnostics *diagnostics) {
  if (outputs->options->dependency_file) add_dependency_file(outputs);
  FOR_EACH (output, outputs->files) {
    const char *directory = system_directory_of(outputs->arena, output.path);
    if (!system_make_directories(outputs->arena, directory))
      diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, directory, "cannot create it: %s", strerror(errno));
    if (!system_update_file(outputs->arena, output.path, output.bytes, output.size))
      diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, output.path, "cannot write it: %s", strerror(errno));
  }
}

void outputs_remove_flavor(const Outputs *outputs, const char *flavor) {
  system_remove_file(source_path(outputs, flavor));
  system_remove_file(manifest_path(outputs, flavor));
  if (flavor_find(flavor)->is_gpu) system_remove_file(cub_path(outputs));
  if (has_legacy_files(outputs, flavor)) legacy_remove(outputs->arena, outputs->options->output_directory);
}

void outputs_remove(const Outputs *outputs) {
  FOR_EACH (flavor, outputs->options->flavors) outputs_remove_flavor(outputs, flavor);
}
