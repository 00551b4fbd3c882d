#include "hosts/exceptions.h"

#include "hosts/type_names.h"
#include "satellites/satellite.h"
#include "support/report.h"
#include "system/strings.h"

#include <hybridizer/hosts.h>
#include <string.h>

static const char parameter_field[] = "_paramName";

static bool is_listed(const HybManifest *manifest, int32_t type) {
  return type > HYB_NO_TYPE && type < manifest->type_count;
}

/* One of .NET's, which come before any of the user's with that name. 0 if kernels do not use it. */
static uintptr_t read_field(const HybType *type, const char *name, uintptr_t object, KernelMemory *memory) {
  uintptr_t value = 0;
  int32_t offset = INT32_MAX;
  for (int32_t i = 0; i < type->field_count; i++)
    if (strcmp(type->fields[i].name, name) == 0 && type->fields[i].offset < offset) offset = type->fields[i].offset;
  if (offset != INT32_MAX) kernel_memory_read(memory, object + offset, &value, sizeof value);
  return value;
}

/* Gives its encoding instead if it is still to be formatted. */
static int32_t *read_string(const HybManifest *manifest, uintptr_t string, KernelMemory *memory, Utf16 *text) {
  int32_t header[2] = {0};
  if (string != 0) kernel_memory_read(memory, string, header, sizeof header);
  if (!is_listed(manifest, header[0])) return NULL;
  if (manifest->types[header[0]].returns == HYB_RETURN_TEXT) {
    HybArray array;
    kernel_memory_read(memory, string + OBJECT_HEADER_BYTES, &array, sizeof array);
    int32_t *words = calloc((size_t)array.length + 1, sizeof *words);
    if (words != NULL) kernel_memory_read(memory, (uintptr_t)array.data, words, array.length * (int64_t)sizeof *words);
    return words;
  }
  if (utf16_reserve(text, header[1]) != HYB_OK) return NULL;
  text->count = header[1];
  kernel_memory_read(memory, string + OBJECT_HEADER_BYTES, text->items, text->count * (int64_t)sizeof *text->items);
  return NULL;
}

void exception_read(const HybManifest *manifest, const HybFault *fault, KernelMemory *memory, ThrownObject *thrown) {
  if (fault->kind != HYB_FAULT_THROW || fault->values[1] >= 0) return;
  uintptr_t object = (uintptr_t)-fault->values[1];
  int32_t id = HYB_NO_TYPE;
  kernel_memory_read(memory, object, &id, sizeof id);
  if (!is_listed(manifest, id)) return;
  const HybType *type = &manifest->types[thrown->type = id];
  thrown->words = read_string(manifest, read_field(type, "_message", object, memory), memory, &thrown->message);
  free(read_string(manifest, read_field(type, parameter_field, object, memory), memory, &thrown->parameter));
}

void exception_release(ThrownObject *thrown) {
  free(thrown->message.items);
  free(thrown->parameter.items);
  free(thrown->words);
}

HybStatus exception_report(const HybSatellite *satellite, const HybFault *fault, ThrownObject *thrown,
                           const uint8_t *log, Speller speller) {
  bool is_thrown = fault->kind == HYB_FAULT_THROW;
  bool is_logged = is_thrown && fault->values[1] > 0 && log != NULL;
  const int32_t *words = is_logged ? logged_text_of_record(log, fault->values[1] - 1) : thrown->words;
  if (words != NULL) TRY(logged_text_append(speller, words, &thrown->message));
  size_t length = 0, parameter_length = 0;
  char *cause = utf16_narrow(&thrown->message, &length);
  char *parameter = utf16_narrow(&thrown->parameter, &parameter_length);
  HybDotnetFault own = {.has_own_cause = true, .last_character = length > 0 ? (uint8_t)cause[length - 1] : 0};
  char *rest = system_copy_string(hyb_fault_message(satellite, fault, length > 0 ? &own : NULL));

  hyb_fault_exception(satellite, fault);
  if (thrown->type != HYB_NO_TYPE) {
    report_clear();
    report_type_name(satellite->manifest, thrown->type);
  }
  report_more(": %s%s", length > 0 ? cause : "", rest != NULL ? rest : "");
  const HybException *listed = is_thrown ? &satellite->manifest->exceptions[fault->values[0]] : NULL;
  bool lists_parameter = listed != NULL && listed->field != NULL && strcmp(listed->field, parameter_field) == 0;
  if (lists_parameter || parameter_length > 0)
    report_more(" (Parameter '%s')", lists_parameter ? listed->value : parameter);
  free(cause);
  free(parameter);
  free(rest);
  return HYB_FAULTED;
}
