/* The whole transcoder, and so its parsers of signatures and attributes. An input that starts as XML does is a
 * builtins file for Seed.dll. */
#include "target.h"

#include "transcoder.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static jmp_buf stop;
  static Arena arena = {.exhausted = &stop};
  if (setjmp(stop)) abort();
  bool is_xml = size > 0 && bytes[0] == '<';
  write_input(is_xml ? "input.builtins" : "Input.dll", bytes, size);
  TranscoderOptions options = {.output_directory = "out",
                               .framework_directory = getenv("TEST_FRAMEWORK"),
                               .kernel_library =
                                   text_format(&arena, "%s/Hybridizer.KernelLibrary.dll", getenv("TEST_LIBRARIES")),
                               .kernels = DEFAULT_KERNEL_OPTIONS};
  LIST_PUSH(&arena, options.inputs, is_xml ? "Seed.dll" : "Input.dll");
  LIST_PUSH(&arena, options.flavors, "CUDA");
  if (is_xml) LIST_PUSH(&arena, options.builtins_files, "input.builtins");
  transcode(&options, &(Diagnostics){.arena = &arena, .stop = &stop});
  arena_free(&arena);
  return 0;
}
