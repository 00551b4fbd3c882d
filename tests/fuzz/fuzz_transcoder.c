/* The whole transcoder, and so its parsers of signatures and attributes. An input that starts as XML does is a
 * builtins file for Seed.dll. */
#include "target.h"

#include "transcoder.h"

#include <stdlib.h>

/* The sanitizer would take longer to set a thread's stack up than the transcoder to run. fuzz.sh enlarges this one. */
bool call_here(size_t bytes, void *(*work)(void *), void *argument) STANDS_IN_FOR(system_call_with_stack);

bool call_here(size_t bytes, void *(*work)(void *), void *argument) {
  (void)bytes;
  work(argument);
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static jmp_buf stop;
  static Arena arena = {.exhausted = &stop};
  if (setjmp(stop)) abort();
  bool is_xml = size > 0 && bytes[0] == '<';
  write_input(is_xml ? "input.builtins" : "Input.dll", bytes, size);
  TranscoderOptions options = {.output_directory = "out",
                               .kernel_library =
                                   text_format(&arena, "%s/Hybridizer.KernelLibrary.dll", getenv("TEST_LIBRARIES")),
                               .kernels = DEFAULT_KERNEL_OPTIONS};
  /* A byte of the DOS header that nothing reads chooses the options. */
  uint8_t choice = size > 3 ? bytes[3] : 0;
  options.kernels.trace.level = choice & 4 ? 9 : -1;
  LIST_PUSH(&arena, options.flavors, choice & 1 ? "AVX2" : choice & 2 ? "OMP" : "CUDA");
  LIST_PUSH(&arena, options.inputs, is_xml ? "Seed.dll" : "Input.dll");
  if (is_xml) LIST_PUSH(&arena, options.builtins_files, "input.builtins");
  transcode(&options, &(Diagnostics){.arena = &arena, .stop = &stop});
  arena_free(&arena);
  return 0;
}
