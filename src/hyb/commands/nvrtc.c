/* nvrtc.c: `hyb --nvrtc LIBRARY OPTION...`, which does with NVRTC what the pipeline asks of nvcc, from the same
 * options. Those for the host's compiler are dropped, and NVRTC judges any that are not known here. */
#include "pipeline/nvrtc.h"

#include <string.h>

#include "commands/commands.h"
#include "pipeline/fatbin.h"
#include "pipeline/includes.h"
#include "steps/depfile.h"

#define STANDARD_HEADERS                                                                                               \
  "assert.h float.h limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h cassert cfloat climits cmath cstddef " \
  "cstdint cstdio cstdlib cstring new type_traits utility"
#define HOST_OPTIONS                                                                                                   \
  "-fatbin --threads -t -MD -ccbin --compiler-bindir -Xcompiler --compiler-options -allow-unsupported-compiler "       \
  "--allow-unsupported-compiler -Wno-deprecated-gpu-targets -O0 -O1 -O2 -O3 -g"

typedef struct {
  const char *source, *output, *depfile;
  StringList codes;   /* such as sm_90 and compute_90 */
  StringList folders; /* of headers */
  StringList options; /* for NVRTC */
  bool keeps_code;
} Request;

/* For one architecture. Its thread allocates nothing of ours. */
typedef struct {
  const Nvrtc *nvrtc;
  const char *architecture; /* such as 90 */
  NvrtcProgram *program;
  StringList options;
  int result;
} Compilation;

static Lock lock = LOCK_INITIALIZER;
static Condition one_ended = CONDITION_INITIALIZER;
static int running;

static void read_option(Request *request, const char *name, const char *value) {
  static const char quote_folder[] = "-iquote,";
  if (text_equal(name, "-MF")) {
    request->depfile = value;
  } else if (text_equal(name, "-gencode")) {
    LIST_ADD(&request->codes, strrchr(value, '=') + 1);
  } else if (text_equal(name, "--keep") || text_equal(name, "-keep")) {
    request->keeps_code = true;
  } else if (text_equal(name, "-Xcompiler") && text_starts_with(value, quote_folder)) {
    LIST_ADD(&request->folders, value + strlen(quote_folder));
  } else if (text_equal(name, "-I") || text_equal(name, "--include-path")) {
    LIST_ADD(&request->folders, value);
  } else if (!list_contains(string_split(HOST_OPTIONS, " "), name)) {
    LIST_ADD(&request->options, *value ? string_format(strlen(name) == 2 ? "%s%s" : "%s=%s", name, value) : name);
  }
}

/* The words end with SOURCE -o OUTPUT. An option's value is joined to it, or is the next word. */
static Request read_request(int count, char **words) {
  Request request = {.source = words[count - 3], .output = words[count - 1]};
  for (int i = 0; i < count - 3; i++) {
    const char *word = words[i];
    bool is_letter = word[0] == '-' && word[1] && strchr("IDU", word[1]);
    int length = is_letter ? 2 : (int)strcspn(word, "=");
    const char *name = string_format("%.*s", length, word), *value = word + length + (word[length] == '=');
    bool passes_options = text_starts_with(name, "-X") || text_ends_with(name, "-options");
    if (!*value && i + 1 < count - 3 && (passes_options || words[i + 1][0] != '-')) value = words[++i];
    read_option(&request, name, value);
  }
  return request;
}

/* A whole toolkit has headers that a user's may include, such as cuda_fp16.h. */
static void add_toolkit_headers(const char *library, StringList *options) {
  StringList places = string_split("../include ../../include", " ");
  FOR_EACH (place, places) {
    const char *folder = string_format("%s/%s", system_parent(system_resolve(library)), place);
    if (system_file_exists(string_format("%s/cuda_fp16.h", folder)))
      LIST_ADD(options, string_format("-I%s", folder), string_format("-I%s/cccl", folder));
  }
}

static void *compile(void *argument) {
  Compilation *compilation = argument;
  compilation->result =
      compilation->nvrtc->CompileProgram(compilation->program, compilation->options.count, compilation->options.items);
  system_lock(&lock);
  running--;
  system_wake_all(&one_ended);
  system_unlock(&lock);
  return NULL;
}

static void await_fewer_than(int count) {
  system_lock(&lock);
  while (running >= count) system_wait(&one_ended, &lock);
  system_unlock(&lock);
}

static void start(Compilation *compilation, const Request *request, const char *text) {
  StringList names = string_split(STANDARD_HEADERS, " "), headers = {0};
  while (headers.count < names.count) LIST_ADD(&headers, "#include <hybridizer/cuda/standard.h>\n");
  /* A cubin comes with the PTX that it was made from. */
  bool is_real = list_contains(request->codes, string_format("sm_%s", compilation->architecture));
  list_add_list(&compilation->options, request->options);
  LIST_ADD(&compilation->options, string_format("-arch=%s_%s", is_real ? "sm" : "compute", compilation->architecture));
  compilation->result = compilation->nvrtc->CreateProgram(&compilation->program, text, request->source, names.count,
                                                          headers.items, names.items);
  if (compilation->result != 0) return;
  await_fewer_than(system_processor_count());
  system_lock(&lock);
  running++;
  system_unlock(&lock);
  if (!system_start_thread(compile, compilation)) compile(compilation);
}

static FileContent fetch(const Compilation *compilation, int (*measure)(NvrtcProgram *, size_t *),
                         int (*copy)(NvrtcProgram *, char *)) {
  size_t size = 0;
  if (measure(compilation->program, &size) != 0 || size == 0) return (FileContent){"", 0};
  char *bytes = memory_allocate(size + 1);
  return copy(compilation->program, bytes) == 0 ? (FileContent){bytes, size} : (FileContent){"", 0};
}

/* `logs` are those that have been shown: most architectures say the same. */
static bool finish(const Compilation *compilation, const Request *request, StringList *logs, Text *entries) {
  const Nvrtc *nvrtc = compilation->nvrtc;
  const char *log = fetch(compilation, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog).bytes;
  if (!list_contains(*logs, log)) fputs(log, stderr);
  LIST_ADD(logs, log);
  if (compilation->result != 0) return report_error("NVRTC failed: %s", nvrtc->GetErrorString(compilation->result));
  FileContent ptx = fetch(compilation, nvrtc->GetPTXSize, nvrtc->GetPTX);
  FOR_EACH (code, request->codes) {
    if (!text_equal(strchr(code, '_') + 1, compilation->architecture)) continue;
    FileContent content =
        text_starts_with(code, "sm_") ? fetch(compilation, nvrtc->GetCUBINSize, nvrtc->GetCUBIN) : ptx;
    if (content.size == 0) return report_error("NVRTC gave no code for %s", code);
    fatbin_add(entries, code, content);
  }
  return !request->keeps_code ||
         system_write(string_format("%s.compute_%s.ptx", request->source, compilation->architecture), ptx.bytes);
}

static bool build(const Nvrtc *nvrtc, const char *library, Request request) {
  const char *text = system_read(request.source).bytes;
  if (!text) return report_failure("read", request.source);
  StringList files = {0}, architectures = {0}, logs = {0};
  if (!includes_collect(request.source, request.folders, &files)) return false;
  FOR_EACH (folder, request.folders) {
    LIST_ADD(&request.options, string_format("-I%s", folder));
    includes_collect(string_format("%s/hybridizer/cuda/standard.h", folder), request.folders, &files);
  }
  add_toolkit_headers(library, &request.options);
  /* Lambdas and constexpr functions name no execution space. Warning 161 is for the pragmas of other compilers. */
  LIST_ADD(&request.options, "-default-device", "-diag-suppress=161");
  FOR_EACH (code, request.codes)
    if (!list_contains(architectures, strchr(code, '_') + 1)) LIST_ADD(&architectures, strchr(code, '_') + 1);

  Compilation *compilations = memory_allocate((size_t)architectures.count * sizeof *compilations);
  for (int i = 0; i < architectures.count; i++) {
    compilations[i] = (Compilation){.nvrtc = nvrtc, .architecture = architectures.items[i]};
    start(&compilations[i], &request, text);
  }
  await_fewer_than(1);
  Text entries = {.arena = memory_arena()};
  for (int i = 0; i < architectures.count; i++)
    if (!finish(&compilations[i], &request, &logs, &entries)) return false;
  return fatbin_write(request.output, entries) &&
         (!request.depfile || depfile_write(request.depfile, request.output, files));
}

static bool list_codes(const Nvrtc *nvrtc) {
  int count = 0;
  if (nvrtc->GetNumSupportedArchs(&count) != 0) return false;
  int *numbers = memory_allocate((size_t)count * sizeof *numbers);
  if (nvrtc->GetSupportedArchs(numbers) != 0) return false;
  for (int i = 0; i < count; i++) printf("sm_%d\n", numbers[i]);
  return true;
}

bool command_nvrtc(const char *library, int count, char **words) {
  const Nvrtc *nvrtc = nvrtc_open(library);
  int major = 0, minor = 0;
  if (!nvrtc) return false;
  if (count == 1 && text_equal(words[0], "--list-gpu-code")) return list_codes(nvrtc);
  if (count == 1 && text_equal(words[0], "--version"))
    return nvrtc->Version(&major, &minor) == 0 && printf("NVRTC, V%d.%d\n", major, minor) > 0;
  if (count < 3 || !text_equal(words[count - 2], "-o")) return report_error("--nvrtc must end with SOURCE -o OUTPUT");
  return build(nvrtc, library, read_request(count, words));
}
