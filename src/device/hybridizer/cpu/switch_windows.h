// cpu/switch_windows.h: hybridizer_switch_stack for Windows x64, as machine code, since MSVC has no inline assembler.
// Besides the registers that a callee must keep, it switches the stack's bounds in the thread's environment block:
// Windows refuses to unwind a frame that lies outside them.
#ifndef HYBRIDIZER_CPU_SWITCH_WINDOWS_H
#define HYBRIDIZER_CPU_SWITCH_WINDOWS_H

#include <stdint.h>

// movups between xmm6 to xmm15 and the 160 bytes at the top of the stack. `move` is 0x11 to store, and 0x10 to load.
// clang-format off
#define HYB_MOVE_XMM(move)                                                                                             \
  0x4C, 0x8D, 0x4C, 0x24, 0x50,                                /* lea r9, [rsp + 80] */                                \
  0x41, 0x0F, move, 0x71, 0xB0,  0x41, 0x0F, move, 0x79, 0xC0, /* xmm6 at [r9 - 80], xmm7 */                           \
  0x45, 0x0F, move, 0x41, 0xD0,  0x45, 0x0F, move, 0x49, 0xE0, /* xmm8, xmm9 */                                        \
  0x45, 0x0F, move, 0x51, 0xF0,  0x45, 0x0F, move, 0x19,       /* xmm10, xmm11 */                                      \
  0x45, 0x0F, move, 0x61, 0x10,  0x45, 0x0F, move, 0x69, 0x20, /* xmm12, xmm13 */                                      \
  0x45, 0x0F, move, 0x71, 0x30,  0x45, 0x0F, move, 0x79, 0x40  /* xmm14, xmm15 at [r9 + 64] */

#define HYB_SWITCH_CODE                                                                                                \
  0x55, 0x53, 0x57, 0x56,                               /* push rbp, rbx, rdi, rsi */                                  \
  0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57,       /* push r12 to r15 */                                          \
  0x65, 0x48, 0x8B, 0x04, 0x25, 0x30, 0x00, 0x00, 0x00, /* mov rax, gs:[0x30], the environment block */                \
  0xFF, 0x30, 0xFF, 0x70, 0x08, 0xFF, 0x70, 0x10,       /* push its ExceptionList, StackBase, StackLimit */            \
  0xFF, 0xB0, 0x78, 0x14, 0x00, 0x00,                   /* push its DeallocationStack */                               \
  0x48, 0x81, 0xEC, 0xA0, 0x00, 0x00, 0x00,             /* sub rsp, 160 */                                             \
  HYB_MOVE_XMM(0x11),                                                                                                  \
  0x48, 0x89, 0x21, 0x48, 0x89, 0xD4, 0x4C, 0x89, 0xC1, /* mov [rcx], rsp; mov rsp, rdx; mov rcx, r8 */                \
  HYB_MOVE_XMM(0x10),                                                                                                  \
  0x48, 0x81, 0xC4, 0xA0, 0x00, 0x00, 0x00,             /* add rsp, 160 */                                             \
  0x8F, 0x80, 0x78, 0x14, 0x00, 0x00,                   /* pop DeallocationStack */                                    \
  0x8F, 0x40, 0x10, 0x8F, 0x40, 0x08, 0x8F, 0x00,       /* pop StackLimit, StackBase, ExceptionList */                 \
  0x41, 0x5F, 0x41, 0x5E, 0x41, 0x5D, 0x41, 0x5C,       /* pop r15 to r12 */                                           \
  0x5E, 0x5F, 0x5B, 0x5D,                               /* pop rsi, rdi, rbx, rbp */                                   \
  0xC3                                                  /* ret */
// clang-format on

#if defined(_MSC_VER) && !defined(__clang__)
#pragma section(".switch", execute, read)
__declspec(allocate(".switch")) static const unsigned char hybridizer_switch_code[] = {HYB_SWITCH_CODE};

static inline void hybridizer_switch_stack(void **save, void *resume, void *argument) noexcept {
  ((void (*)(void **, void *, void *))(const void *)hybridizer_switch_code)(save, resume, argument);
}
#else
#define HYB_SWITCH_TEXT_OF(...) #__VA_ARGS__
#define HYB_SWITCH_TEXT(...) HYB_SWITCH_TEXT_OF(__VA_ARGS__)
extern "C" void hybridizer_switch_stack(void **save, void *resume, void *argument) noexcept;
// In a COMDAT section, as an inline function would be.
asm(".section .text$hybridizer_switch_stack,\"x\"\n"
    ".linkonce discard\n"
    ".globl hybridizer_switch_stack\n"
    ".p2align 4\n"
    "hybridizer_switch_stack:\n"
    ".byte " HYB_SWITCH_TEXT(HYB_SWITCH_CODE) "\n.text\n");
#endif

namespace hyb::machinery {

// Ten wide registers, four words of the environment block, eight registers, the function, its null return address,
// and the four words in which it may keep its arguments.
constexpr int frame_words = 38, function_word = 32;

// A fiber's stack is committed whole, so the lower bounds only have to lie below it.
inline void describe_stack(uintptr_t *frame, void *top) {
  constexpr int deallocation_word = 20, limit_word = 21, base_word = 22, handlers_word = 23;
  constexpr uintptr_t largest_stack = 1 << 20;
  frame[handlers_word] = UINTPTR_MAX; // the end of a list
  frame[base_word] = reinterpret_cast<uintptr_t>(top);
  frame[deallocation_word] = frame[limit_word] = frame[base_word] - largest_stack;
}

} // namespace hyb::machinery

#endif
