/* manifest.c: the manifest of the test satellites. The build chooses the flavor, the image and the version. */
#include "kernels.h"

#include <stddef.h>

#ifndef TEST_VERSION
#define TEST_VERSION HYB_MANIFEST_VERSION
#endif

#if defined(TEST_IMAGE_FILE)
__asm__(".pushsection .rodata\n.balign 16\ntest_image:\n.incbin \"" TEST_IMAGE_FILE "\"\n.popsection");
extern const char test_image[] __attribute__((visibility("hidden")));
#elif defined(TEST_ON_DOUBLE)
#include "cuda-double/double.h"
static const char test_image[] = CUDA_DOUBLE_IMAGE;
#elif defined(TEST_EMPTY_IMAGE)
/* A fat binary with code for no GPU. */
static const uint32_t test_image[] = {0xBA55ED50, 0x00100001, 0, 0};
#else
#define test_image NULL
#endif

/* (count + 7) / 8 * 8 + (blockDim.x << 3) */
static const HybSizeStep reduce_steps[] = {
    {HYB_SIZE_ARGUMENT, offsetof(TestArguments, count)},
    {HYB_SIZE_CONSTANT, 7},
    {HYB_SIZE_ADD, 0},
    {HYB_SIZE_CONSTANT, 8},
    {HYB_SIZE_DIVIDE, 0},
    {HYB_SIZE_CONSTANT, 8},
    {HYB_SIZE_MULTIPLY, 0},
    {HYB_SIZE_BLOCK, 0},
    {HYB_SIZE_CONSTANT, 3},
    {HYB_SIZE_SHIFT_LEFT, 0},
    {HYB_SIZE_ADD, 0},
};

#define ENTRY_POINT(kernel, kernel_mode, kernel_needs)                                                                 \
  {.name = "Tests." #kernel,                                                                                           \
   .symbol = "test_" #kernel,                                                                                          \
   .mode = HYB_MODE_##kernel_mode,                                                                                     \
   .needs = (kernel_needs),                                                                                            \
   .arguments_size = sizeof(TestArguments),                                                                            \
   .shared_step_count = (KERNEL_##kernel == KERNEL_reduce) * (sizeof reduce_steps / sizeof *reduce_steps),             \
   .shared_steps = reduce_steps},

static const HybEntryPoint entry_points[] = {TEST_KERNELS(ENTRY_POINT)};
static const HybAssembly assemblies[] = {{"Tests", TEST_MVID}};

__attribute__((visibility("default"))) const HybManifest hybridizer_manifest = {
    .version = TEST_VERSION,
    .flavor = TEST_FLAVOR,
    .architectures = TEST_ARCHITECTURES,
    .image = test_image,
    .assembly_count = 1,
    .assemblies = assemblies,
    .entry_point_count = KERNEL_COUNT,
    .entry_points = entry_points,
};
