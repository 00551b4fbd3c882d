/* programs.c: what a C host's launch has around hyb_launch. */
#include "hosts/exceptions.h"
#include "hosts/statics.h"
#include "hosts/type_names.h"
#include "satellites/satellite.h"
#include "support/report.h"
#include "system/system.h"

#include <errno.h>
#include <hybridizer/hosts.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_TEXT_LENGTH = 64, SPELL_VIEWS = 4, SPELL_ARGUMENT_BYTES = 128 };

struct HybProgram {
  HybSatellite *satellite;
  Statics *statics;
  const void *text_file;
  int64_t text_file_size;
  _Atomic(HybProgram *) text_program; /* loaded when it is first needed */
};

HybStatus hyb_satellite_describe(const char *path, HybSatellite **satellite) {
  MappedFile file;
  DecodedManifest decoded;
  if (!system_map_file(path, &file)) return FAIL(HYB_ERROR_LOAD, "cannot read %s: %s", path, strerror(errno));
  const char *problem = manifest_read(file.bytes, file.size, &decoded);
  system_unmap_file(file);
  if (problem != NULL) return FAIL(HYB_ERROR_LOAD, "cannot read %s: %s", path, problem);
  *satellite = calloc(1, sizeof **satellite);
  if (*satellite == NULL) {
    manifest_release(&decoded);
    return FAIL(HYB_ERROR_MEMORY, "out of memory while reading %s", path);
  }
  (*satellite)->decoded = decoded;
  (*satellite)->manifest = &(*satellite)->decoded.manifest;
  return HYB_OK;
}

HybStatus hyb_program_open(HybSatellite *satellite, const void *text_program, int64_t text_program_size,
                           HybProgram **program) {
  HybProgram *opened = malloc(sizeof *opened);
  if (opened == NULL) return FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", satellite->path);
  *opened = (HybProgram){.satellite = satellite, .text_file = text_program, .text_file_size = text_program_size};
  HybStatus status = statics_open(satellite, &opened->statics);
  if (status == HYB_OK)
    *program = opened;
  else
    free(opened);
  return status;
}

static HybStatus load_text_program(HybProgram *program) {
  if (program->text_program != NULL) return HYB_OK;
  char name[SYSTEM_PATH_BYTES], path[SYSTEM_PATH_BYTES];
  (void)snprintf(name, sizeof name, "%s_text.dll", program->satellite->manifest->assemblies[0].name);
  if (!system_unpack_library(name, program->text_file, (size_t)program->text_file_size, path))
    return FAIL(HYB_ERROR_LOAD, "cannot unpack %s: %s", name, strerror(errno));
  HybSatellite *satellite = NULL;
  HybProgram *loaded = NULL;
  TRY(hyb_satellite_load(path, NULL, &satellite));
  TRY(hyb_program_open(satellite, NULL, 0, &loaded));
  program->text_program = loaded;
  return HYB_OK;
}

/* The instance of KernelText.Spell for one of the program's types. */
static HybStatus find_spelling(HybProgram *program, int32_t type, int32_t *entry_point) {
  static Lock lock = LOCK_INITIALIZER;
  if (program->text_program == NULL && program->text_file_size > 0) {
    system_lock(&lock);
    HybStatus status = load_text_program(program);
    system_unlock(&lock);
    TRY(status);
  }
  const HybManifest *own = program->satellite->manifest;
  const HybProgram *text_program = program->text_program;
  const HybManifest *text = text_program != NULL ? text_program->satellite->manifest : NULL;
  for (*entry_point = 0; text != NULL && *entry_point < text->entry_point_count; ++*entry_point) {
    const HybMethod *method = &text->entry_points[*entry_point].method;
    if (strcmp(text->types[method->type_arguments[0]].name, own->types[type].name) == 0) return HYB_OK;
  }
  report_message("System.NotSupportedException: Only a .NET host can format a ");
  report_type_name(own, type);
  report_more(".");
  return HYB_FAULTED;
}

/* `*length` is that of the whole text, which may have found no room. */
static HybStatus launch_spelling(HybProgram *program, int32_t entry_point, const LoggedValue *value, Utf16 *text,
                                 int32_t *length) {
  const HybParameter *parameters = program->satellite->manifest->entry_points[entry_point].parameters;
  int64_t room = text->capacity - text->count;
  const HybArray views[SPELL_VIEWS] = {{(void *)value->bytes, value->size, 0},
                                       {(void *)value->format, value->format_length, 0},
                                       {text->items + text->count, room < INT32_MAX ? (int32_t)room : INT32_MAX, 0},
                                       {length, 0, 0}};
  uint8_t arguments[SPELL_ARGUMENT_BYTES] = {0};
  for (int i = 0; i < SPELL_VIEWS; i++) memcpy(arguments + parameters[i].offset, &views[i], sizeof *views);
  arguments[parameters[SPELL_VIEWS].offset] = value->is_item;
  HybBuffer buffers[HYB_STATICS_BUFFERS];
  return hyb_program_launch(program, &(HybLaunch){.satellite = program->satellite,
                                                  .arguments = arguments,
                                                  .buffers = buffers,
                                                  .statics_buffer = HYB_NO_BUFFER,
                                                  .entry_point = entry_point,
                                                  .flags = HYB_LAUNCH_DEFAULT_SHAPE});
}

static HybStatus spell_value(HybProgram *program, const LoggedValue *value, Utf16 *text) {
  int32_t entry_point = 0, length = USUAL_TEXT_LENGTH;
  TRY(find_spelling(program, value->type, &entry_point));
  do {
    TRY(utf16_reserve(text, length));
    TRY(launch_spelling(program->text_program, entry_point, value, text, &length));
  } while (length > text->capacity - text->count);
  text->count += length;
  return HYB_OK;
}

/* Ends the message of a fault that came after the kernel. */
static HybStatus add_kernel_line(const HybLaunch *launch) {
  const HybManifest *manifest = launch->satellite->manifest;
  const HybPosition *position = &manifest->positions[manifest->entry_points[launch->entry_point].position];
  report_more(" At %s(%d,%d) in %s.", position->file, position->line, position->column, position->method);
  return HYB_FAULTED;
}

static HybStatus report_refusal(const HybLaunch *launch, const char *refusal) {
  report_message("System.NotSupportedException: A static now leads to null, because the kernel left there %s.",
                 refusal);
  return add_kernel_line(launch);
}

typedef struct {
  HybProgram *program;
  const HybLaunch *launch;
} Logger;

static HybStatus spell(void *context, const LoggedValue *value, Utf16 *text) {
  const Logger *logger = context;
  HybStatus status = spell_value(logger->program, value, text);
  return status == HYB_FAULTED ? add_kernel_line(logger->launch) : status;
}

/* Formatting is a launch, which may reuse the log's memory. */
static HybStatus print_and_report(HybProgram *program, const HybLaunch *launch, const HybLaunchResult *result,
                                  ThrownObject *thrown) {
  Speller speller = {spell, &(Logger){program, launch}};
  uint8_t *log = result->output_size > 0 ? malloc((size_t)result->output_size) : NULL;
  if (log == NULL && result->output_size > 0) return FAIL(HYB_ERROR_MEMORY, "out of host memory for a kernel's output");
  HybStatus status = HYB_OK;
  if (log != NULL)
    status = logged_text_print(speller, memcpy(log, result->output, (size_t)result->output_size), result->output_size);
  /* A line of the console that finds no room is a fault, so this is about traces. */
  if (result->output_overflowed)
    (void)fprintf(stderr, "hybridizer: %s wrote more than a launch can hold; some output is lost\n",
                  launch->satellite->manifest->entry_points[launch->entry_point].name);
  if (status == HYB_OK && result->fault.kind != HYB_FAULT_NONE)
    status = exception_report(program->satellite, &result->fault, thrown, log, speller);
  free(log);
  return status;
}

/* HYB_OK after a fault too. */
static HybStatus run(const StaticsLoan *loan, const HybLaunch *launch, HybLaunchResult *result, ThrownObject *thrown,
                     const char **refusal) {
  HybStatus status = hyb_launch(launch, result);
  if (status != HYB_FAULTED && (status != HYB_OK || loan->block == NULL)) return status;
  KernelMemory memory = {.is_on_gpu = launch->satellite->is_cuda};
  statics_add_regions(loan, &memory);
  if (launch->heap != NULL) kernel_memory_add_heap(&memory, launch->heap);
  exception_read(launch->satellite->manifest, &result->fault, &memory, thrown);
  return statics_keep(loan, launch, &memory, refusal);
}

HybStatus hyb_program_launch(HybProgram *program, HybLaunch *launch) {
  HybHeap heap = {0};
  HybLaunchResult result;
  StaticsLoan loan;
  ThrownObject thrown = {0};
  const char *refusal = NULL;
  bool leaves_objects =
      program->satellite->manifest->entry_points[launch->entry_point].traits & HYB_TRAIT_LEAVES_OBJECTS;
  launch->heap = leaves_objects ? &heap : NULL;
  HybStatus status = statics_lend(program->statics, launch, &loan);
  if (status == HYB_OK) status = run(&loan, launch, &result, &thrown, &refusal);
  if (leaves_objects) hyb_heap_release(&heap);
  launch->heap = NULL;
  statics_return(&loan);
  if (status == HYB_OK) status = print_and_report(program, launch, &result, &thrown);
  if (status != HYB_OK) exception_release(&thrown);
  return refusal != NULL && status == HYB_OK ? report_refusal(launch, refusal) : status;
}

HybStatus hyb_program_take_fault(void) {
  HybSatellite *satellite = NULL;
  HybFault fault;
  HybStatus status = hyb_take_deferred_fault(&satellite, &fault);
  /* A launch that does not wait has no log and no heap. */
  return status == HYB_FAULTED ? exception_report(satellite, &fault, &(ThrownObject){0}, NULL, (Speller){0}) : status;
}
