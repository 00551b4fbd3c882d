#include "pipeline/architectures.h"

#include <stdlib.h>
#include <string.h>

#include "base/programs.h"
#include "pipeline/nvrtc.h"

static long number_of(const char *architecture) {
  return strtol(architecture, NULL, 10);
}

static int compare_numbers(const void *left, const void *right) {
  return (int)(number_of(*(const char *const *)left) - number_of(*(const char *const *)right));
}

/* Such as 75, 80, 86, in ascending order. */
static bool ask_toolkit(const char *nvcc, StringList *supported) {
  const char *output = system_capture(cuda_command(nvcc, "--list-gpu-code"));
  StringList known = string_split(output ? text_replace(output, "sm_", "") : "", " \n");
  for (int i = 0; i < known.count; i++)
    if (number_of(known.items[i]) >= OLDEST_ARCHITECTURE) LIST_ADD(supported, known.items[i]);
  if (supported->count == 0) return report_error("'%s' does not list its architectures; use CUDA 12 or later", nvcc);
  qsort((void *)supported->items, (size_t)supported->count, sizeof *supported->items, compare_numbers);
  return true;
}

static bool add_installed_cards(StringList *requests) {
  StringList command = {0};
  LIST_ADD(&command, "nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader");
  const char *output = system_capture(command);
  StringList cards = string_split(output ? text_replace(output, ".", "") : "", " \n");
  list_add_list(requests, cards);
  return cards.count > 0 ||
         report_error("the CUDA architecture 'native' needs a GPU, and none was found; name one, such as 90");
}

/* Machine code also runs on later minor versions, and PTX for the newest serves cards that are newer still. */
static void add_toolkit_range(StringList *requests, StringList supported, bool majors_only) {
  const char *last = NULL;
  for (int i = 0; i < supported.count; i++) {
    if (majors_only && last && number_of(last) / 10 == number_of(supported.items[i]) / 10) continue;
    last = supported.items[i];
    LIST_ADD(requests, string_format("%s-real", last));
  }
  LIST_ADD(requests, string_format("%s-virtual", last));
#ifdef __aarch64__
  /* Jetson Orin runs machine code only of its very own version. */
  if (list_contains(supported, "87")) LIST_ADD(requests, "87-real");
#endif
}

static void add_code(StringList *codes, const char *code) {
  if (!list_contains(*codes, code)) LIST_ADD(codes, code);
}

static bool add_request(StringList *codes, const char *request, StringList supported) {
  if (number_of(request) < OLDEST_ARCHITECTURE)
    return report_error("the CUDA architecture '%s' is too old: Hybridizer needs %d or later", request,
                        OLDEST_ARCHITECTURE);
  int digits = (int)strspn(request, "0123456789");
  int length = digits + (request[digits] == 'a' || request[digits] == 'f');
  bool real_only = text_equal(request + length, "-real");
  bool virtual_only = text_equal(request + length, "-virtual");
  if (!list_contains(supported, string_format("%.*s", digits, request)) ||
      (request[length] && !real_only && !virtual_only))
    return report_error("this CUDA compiler cannot build the CUDA architecture '%s'; it knows %s", request,
                        list_join(supported, " "));
  if (!virtual_only) add_code(codes, string_format("sm_%.*s", length, request));
  if (!real_only) add_code(codes, string_format("compute_%.*s", length, request));
  return true;
}

bool architectures_resolve(const Plan *plan, StringList *codes) {
  StringList supported = {0};
  if (!ask_toolkit(plan->nvcc, &supported)) return false;
  StringList requests = {0};
  for (int i = 0; i < plan->cuda_architectures.count; i++) {
    const char *name = plan->cuda_architectures.items[i];
    if (text_equal(name, "all") || text_equal(name, "all-major")) {
      add_toolkit_range(&requests, supported, text_equal(name, "all-major"));
    } else if (!text_equal(name, "native")) {
      LIST_ADD(&requests, name);
    } else if (!add_installed_cards(&requests)) {
      return false;
    }
  }
  for (int i = 0; i < requests.count; i++)
    if (!add_request(codes, requests.items[i], supported)) return false;
  return codes->count > 0 || report_error("the list of CUDA architectures is empty");
}

void architectures_add_flags(StringList *command, StringList codes) {
  for (int i = 0; i < codes.count; i++)
    LIST_ADD(command, string_format("-gencode=arch=compute%s,code=%s", strchr(codes.items[i], '_'), codes.items[i]));
}
