// cpu/switch.h: moving the processor from one stack to another. swapcontext would cost a system call each time.
#ifndef HYBRIDIZER_CPU_SWITCH_H
#define HYBRIDIZER_CPU_SWITCH_H

#include <stdint.h>

// Pushes the registers that a callee must keep, stores the stack pointer in *save, and pops the same from `resume`.
// A stack made by first_frame then calls its function with `argument`.
#ifdef _WIN32
#include <hybridizer/cpu/switch_windows.h>
#else
extern "C" __attribute__((visibility("hidden"))) void hybridizer_switch_stack(void **save, void *resume,
                                                                              void *argument) noexcept;

// In a COMDAT group, as an inline function would be.
#define HYB_DEFINE_SWITCH(instructions)                                                                                \
  asm(".pushsection .text.hybridizer_switch_stack,\"axG\",%progbits,hybridizer_switch_stack,comdat\n"                  \
      ".weak hybridizer_switch_stack\n"                                                                                \
      ".hidden hybridizer_switch_stack\n"                                                                              \
      ".type hybridizer_switch_stack,%function\n"                                                                      \
      ".p2align 4\n"                                                                                                   \
      "hybridizer_switch_stack:\n" instructions ".size hybridizer_switch_stack,.-hybridizer_switch_stack\n"            \
      ".popsection\n")
#endif

#if defined(__SANITIZE_ADDRESS__)
#define HYB_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HYB_ADDRESS_SANITIZER
#endif
#endif
#ifdef HYB_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace hyb::machinery {

// ASan guards a frame until its function returns. On a stack that it does not know, it misses the frames that end
// in any other way. They lie below `top`, and at most a little below the stack's `limit`.
inline void forget_frames([[maybe_unused]] uintptr_t limit, [[maybe_unused]] const void *top) {
#ifdef HYB_ADDRESS_SANITIZER
  const uintptr_t bottom = limit - (16 << 10);
  __asan_unpoison_memory_region(reinterpret_cast<void *>(bottom), reinterpret_cast<uintptr_t>(top) - bottom);
#endif
}

#if defined(__x86_64__) && !defined(_WIN32)
HYB_DEFINE_SWITCH("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
                  "mov %rsp, (%rdi); mov %rsi, %rsp; mov %rdx, %rdi\n"
                  "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
                  "ret\n");
// Six registers, the function, and its null return address.
constexpr int frame_words = 8, function_word = 6;
#elif defined(__aarch64__)
// It returns through x16 so that a new stack can start with a null link register, which ends backtraces.
HYB_DEFINE_SWITCH("sub sp, sp, #176\n"
                  "stp x19, x20, [sp, #0]\n stp x21, x22, [sp, #16]\n stp x23, x24, [sp, #32]\n"
                  "stp x25, x26, [sp, #48]\n stp x27, x28, [sp, #64]\n stp x29, x30, [sp, #80]\n"
                  "stp d8, d9, [sp, #96]\n stp d10, d11, [sp, #112]\n stp d12, d13, [sp, #128]\n"
                  "stp d14, d15, [sp, #144]\n str x30, [sp, #160]\n"
                  "mov x9, sp\n str x9, [x0]\n mov sp, x1\n mov x0, x2\n"
                  "ldp x19, x20, [sp, #0]\n ldp x21, x22, [sp, #16]\n ldp x23, x24, [sp, #32]\n"
                  "ldp x25, x26, [sp, #48]\n ldp x27, x28, [sp, #64]\n ldp x29, x30, [sp, #80]\n"
                  "ldp d8, d9, [sp, #96]\n ldp d10, d11, [sp, #112]\n ldp d12, d13, [sp, #128]\n"
                  "ldp d14, d15, [sp, #144]\n ldr x16, [sp, #160]\n"
                  "add sp, sp, #176\n ret x16\n");
constexpr int frame_words = 22, function_word = 20;
#endif

// What to resume so that `function`, which must never return, starts on the stack below the 16-aligned `top`.
inline void *first_frame(void *top, void (*function)(void *argument)) {
  uintptr_t *frame = static_cast<uintptr_t *>(top) - frame_words;
  for (int word = 0; word < frame_words; ++word) frame[word] = 0;
  frame[function_word] = reinterpret_cast<uintptr_t>(function);
#ifdef _WIN32
  describe_stack(frame, top);
#endif
  return frame;
}

} // namespace hyb::machinery

#endif
