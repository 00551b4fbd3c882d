/* flavors.c: which flavors may serve a host, and what it is told if it has none of them. */
#include "support/report.h"
#include "system/strings.h"

#include <hybridizer/hosts.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define BEST_CPU "AUTOCPU"

typedef struct {
  const char *name;
  const char *flavors[HYB_MOST_FLAVOR_CHOICES + 1]; /* those that serve a host which wants it, best first */
} Choice;

static const Choice choices[] = {
    {"CUDA", {"CUDA"}}, {"OMP", {"OMP"}},       {"AVX", {"AVX2", "AVX"}},
    {"AVX2", {"AVX2"}}, {"AVX512", {"AVX512"}}, {BEST_CPU, {"AVX512", "AVX2", "AVX", "OMP"}},
};

enum { CHOICE_COUNT = sizeof choices / sizeof *choices, CAUSE_BYTES = 1024 };

static const Choice *find_choice(const char *name) {
  for (int i = 0; i < CHOICE_COUNT; i++)
    if (system_compare_ignoring_case(choices[i].name, name) == 0) return &choices[i];
  return NULL;
}

static HybStatus refuse_setting(const char *setting) {
  report_message("HYBRIDIZER_FLAVOR is '%s'; it must be %s", setting, choices[0].name);
  for (int i = 1; i < CHOICE_COUNT; i++) report_more("%s%s", i < CHOICE_COUNT - 1 ? ", " : " or ", choices[i].name);
  report_more(".");
  return HYB_ERROR_ARGUMENT;
}

HybStatus hyb_flavor_search_begin(const char *wanted, const char *setting, HybFlavorSearch *search) {
  *search = (HybFlavorSearch){.is_forced = *setting != '\0'};
  search->lacks_gpu = !search->is_forced && strcmp(wanted, "CUDA") == 0 && hyb_find_gpu() != HYB_OK;
  const Choice *choice = find_choice(search->is_forced ? setting : search->lacks_gpu ? BEST_CPU : wanted);
  if (choice == NULL)
    return search->is_forced ? refuse_setting(setting) : FAIL(HYB_ERROR_ARGUMENT, "There is no %s flavor.", wanted);

  /* The setting insists on the very flavor that it names. */
  bool is_exact = search->is_forced && strcmp(choice->name, BEST_CPU) != 0;
  for (const char *const *flavor = choice->flavors; *flavor != NULL; flavor++)
    if ((!is_exact || strcmp(*flavor, choice->name) == 0) && hyb_processor_runs(*flavor))
      search->flavors[search->count++] = *flavor;
  return search->count > 0 ? HYB_OK : FAIL(HYB_ERROR_LOAD, "This processor cannot run the %s flavor.", choice->name);
}

HybStatus hyb_flavor_search_end(const HybFlavorSearch *search, int32_t is_found) {
  static atomic_bool has_given_notice;
  char why_no_gpu[CAUSE_BYTES] = "";
  if (search->lacks_gpu && hyb_find_gpu() != HYB_OK)
    (void)snprintf(why_no_gpu, sizeof why_no_gpu, "%s", hyb_last_message());
  if (is_found) {
    if (search->lacks_gpu && !atomic_exchange(&has_given_notice, true))
      report_notice("no GPU, so kernels run on the CPU: %s", why_no_gpu);
    return HYB_OK;
  }
  report_message("No %s", search->flavors[0]);
  for (int32_t i = 1; i < search->count; i++) report_more(" or %s", search->flavors[i]);
  report_more(" satellite was found. Build the program with that flavor");
  if (search->is_forced) report_more(", or change HYBRIDIZER_FLAVOR");
  if (search->lacks_gpu) report_more(", or run it on a GPU: %s", why_no_gpu);
  report_more(".");
  return search->lacks_gpu ? HYB_ERROR_NO_DEVICE : HYB_ERROR_LOAD;
}
