// kernel_macros.h: one spelling of a test kernel for CUDA and the CPU. It expands to what the transcoder writes for
// each: see src/transcoder/emit/kernels.c.
//
//   HYB_STAGES(symbol, numbers...)                         ahead of a staged kernel: the numbers of its loops
//   HYB_KERNEL(symbol, Mode, needs, Arguments) { body }    the body sees `thread` and `arguments`
//   HYB_BOUNDED_KERNEL(symbol, Mode, needs, Arguments, most_threads, fewest_blocks) { body }
#ifndef HYBRIDIZER_TEST_KERNEL_MACROS_H
#define HYBRIDIZER_TEST_KERNEL_MACROS_H

#include <hybridizer/thread.h>

enum class Mode { Single, Flat, Staged, Blocks };

#ifdef __CUDACC__

// The workers of the staged kernel that has this body.
template <auto body> HYB_INLINE void serve(hyb::Thread &thread);

template <Mode mode, int32_t needs, auto body, class Arguments>
HYB_INLINE void run(const HybContext &context, const Arguments &arguments) {
  hyb::Thread thread{&context};
  if constexpr ((needs & HYB_NEEDS_STACK) != 0) hyb::limit_stack(thread);
  if constexpr (mode != Mode::Staged) {
    body(thread, arguments);
  } else if (blockIdx.x != 0) {
    serve<body>(thread);
  } else if (threadIdx.x == 0) {
    hyb::begin_stages(thread);
    body(thread, arguments);
    hyb::end_stages(thread);
  }
}

#define HYB_STAGES(symbol, ...)                                                                                        \
  static HYB_INLINE void symbol##_body(hyb::Thread &, const TestArguments &);                                          \
  template <> HYB_INLINE void serve<symbol##_body>(hyb::Thread & thread) {                                             \
    hyb::serve_stages<__VA_ARGS__>(thread);                                                                            \
  }

#define DEFINE_KERNEL(symbol, mode, needs, Arguments, bounds)                                                          \
  static HYB_INLINE void symbol##_body(hyb::Thread &, const Arguments &);                                              \
  extern "C" __global__ void bounds symbol(const __grid_constant__ HybContext context,                                 \
                                           const __grid_constant__ Arguments arguments) {                              \
    run<Mode::mode, (needs), symbol##_body>(context, arguments);                                                       \
  }                                                                                                                    \
  static HYB_INLINE void symbol##_body([[maybe_unused]] hyb::Thread &thread,                                           \
                                       [[maybe_unused]] const Arguments &arguments)

#else

template <Mode mode, int32_t needs, auto body, class Arguments>
void run(const HybContext &context, const Arguments &arguments) {
  const auto call = [=](hyb::Thread &thread) { body(thread, arguments); };
  if constexpr (mode == Mode::Blocks)
    hyb::run_grid<needs>(context, call);
  else
    hyb::run_once<needs>(context, call);
}

#define HYB_STAGES(symbol, ...)

namespace hyb {
// On the CPU each loop waits by itself.
inline void join_stages(const Thread &) {}
} // namespace hyb

#define DEFINE_KERNEL(symbol, mode, needs, Arguments, bounds)                                                          \
  static inline void symbol##_body(hyb::Thread &, const Arguments &);                                                  \
  extern "C" __attribute__((visibility("default"))) void symbol(const HybContext *context, const void *arguments) {    \
    run<Mode::mode, (needs), symbol##_body>(*context, *static_cast<const Arguments *>(arguments));                     \
  }                                                                                                                    \
  static inline void symbol##_body([[maybe_unused]] hyb::Thread &thread, [[maybe_unused]] const Arguments &arguments)

#endif

#define HYB_KERNEL(symbol, mode, needs, Arguments) DEFINE_KERNEL(symbol, mode, needs, Arguments, )
#define HYB_BOUNDED_KERNEL(symbol, mode, needs, Arguments, most_threads, fewest_blocks)                                \
  DEFINE_KERNEL(symbol, mode, needs, Arguments, __launch_bounds__(most_threads, fewest_blocks))

#endif
