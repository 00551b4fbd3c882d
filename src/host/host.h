/* host.h: what the generated NAME_kernels.c calls. On Linux hyb links the two into one object, so a user's target
 * needs no library of ours. The runtime is opened at the first call. */
#ifndef HYB_HOST_H
#define HYB_HOST_H

#include "types.h"

/* HYB_HOST_EMBED puts assembler text into constant data, and is followed by the declaration of its labels. */
#ifdef _WIN32
#define HYB_HOST
#define HYB_HOST_EMBED(text) __asm__(".section .rdata,\"dr\"\n" text ".text");
#else
/* Weak, because the objects of several kernel targets may meet in one program. */
#define HYB_HOST __attribute__((weak, visibility("hidden")))
#define HYB_HOST_EMBED(text)                                                                                           \
  __asm__(".pushsection .rodata\n" text ".popsection");                                                                \
  __attribute__((visibility("hidden")))
#endif

typedef struct {
  const char *name;  /* a flavor, or the runtime's file */
  const char *start; /* of its bytes, if the target carries them; else null */
  const char *end;
} HybHostFile;

typedef struct {
  const char *name;
  const char *mvid;
} HybHostAssembly;

typedef struct {
  const char *name;
  const char *mark;                  /* by which `hyb inspect` knows the program */
  const HybHostAssembly *assemblies; /* ends with a null name, as `satellites` does */
  const HybHostFile *satellites;
  HybHostFile runtime;
  HybHostFile text_program; /* always carried, if there is one */
  struct HybProgram *program;
  bool is_on_gpu;
  struct HybSatellite *loaded; /* set last */
} HybHostTarget;

typedef enum { HYB_HOST_VALUE, HYB_HOST_REFERENCE, HYB_HOST_ARRAY, HYB_HOST_SPAN } HybHostKind;

typedef struct {
  HybHostKind kind;
  const void *address;
  size_t size; /* of the value, or of one element */
  int32_t rank;
  const size_t *lengths;
} HybHostArgument;

typedef struct {
  const char *name;
  const char *symbol;
  const char *signature;
  int32_t number; /* 1 + its index in the manifest, once that is known */
} HybHostKernel;

HYB_HOST HybridizerStatus hyb_host_call(HybHostTarget *target, HybHostKernel *kernel, const HybHostArgument *arguments,
                                        const HybridizerLaunch *options);
HYB_HOST HybridizerStatus hyb_host_synchronize(HybHostTarget *target, const HybridizerLaunch *options);
HYB_HOST HybridizerStatus hyb_host_allocate(HybHostTarget *target, void **memory, size_t size,
                                            const HybridizerLaunch *options);
HYB_HOST HybridizerStatus hyb_host_free(HybHostTarget *target, void *memory, const HybridizerLaunch *options);
HYB_HOST HybridizerStatus hyb_host_copy(HybHostTarget *target, void *to, const void *from, size_t size,
                                        const HybridizerLaunch *options);
HYB_HOST const char *hyb_host_flavor(HybHostTarget *target);
HYB_HOST const char *hyb_host_message(void);

#endif
