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

#define ARGUMENT(field)                                                                                                \
  { HYB_SIZE_ARGUMENT, offsetof(TestArguments, field) }

static const HybSizeStep range_steps[] = {ARGUMENT(from), ARGUMENT(to)};
static const HybSizeStep rectangle_steps[] = {ARGUMENT(choice), ARGUMENT(count), ARGUMENT(from), ARGUMENT(to)};
/* From 0 to second.Count * count / count. */
static const HybSizeStep resident_steps[] = {{HYB_SIZE_CONSTANT, 0}, {HYB_SIZE_COUNT, offsetof(TestArguments, second)},
                                             ARGUMENT(count),        {HYB_SIZE_MULTIPLY, 0},
                                             ARGUMENT(count),        {HYB_SIZE_DIVIDE, 0}};

enum { TYPE_INT = 1, TYPE_DOUBLE, TYPE_INTS, TYPE_DOUBLES };

static const HybType types[] = {
    [TYPE_INT] = {.name = "System.Int32", .kind = HYB_TYPE_SCALAR, .size = 4},
    [TYPE_DOUBLE] = {.name = "System.Double", .kind = HYB_TYPE_SCALAR, .size = 8},
    [TYPE_INTS] = {.name = "System.Int32[]", .kind = HYB_TYPE_ARRAY, .size = 16, .element = TYPE_INT, .rank = 1},
    [TYPE_DOUBLES] = {.name = "System.Double[]", .kind = HYB_TYPE_ARRAY, .size = 16, .element = TYPE_DOUBLE, .rank = 1},
};

#define LOOP_ENTRY_POINT(kernel, kernel_needs, steps, width, first_type, first_access, second_type, second_access)     \
  {.name = "Tests." #kernel,                                                                                           \
   .symbol = "test_" #kernel,                                                                                          \
   .mode = HYB_MODE_FLAT,                                                                                              \
   .needs = (kernel_needs),                                                                                            \
   .arguments_size = sizeof(TestArguments),                                                                            \
   .parameter_count = 2,                                                                                               \
   .parameters =                                                                                                       \
       (const HybParameter[]){{"first", TYPE_##first_type, offsetof(TestArguments, first), first_access},              \
                              {"second", TYPE_##second_type, offsetof(TestArguments, second), second_access}},         \
   .loop = {sizeof(steps) / sizeof *(steps), steps, width}},

static const HybEntryPoint entry_points[] = {
    TEST_KERNELS(ENTRY_POINT) TEST_LOOP_KERNELS(LOOP_ENTRY_POINT)
#ifdef TEST_ON_DOUBLE
        {.name = "Tests.read_table",
         .symbol = "test_read_table",
         .mode = HYB_MODE_SINGLE,
         .arguments_size = sizeof(TestArguments),
         .static_count = 1,
         .statics = &(const HybStaticUse){0, HYB_ACCESS_READ}},
#endif
};

static const HybAssembly assemblies[] = {{.name = "Tests", .mvid = TEST_MVID}};

__attribute__((visibility("default"))) const HybManifest hybridizer_manifest = {
    .version = TEST_VERSION,
    .flavor = TEST_FLAVOR,
    .architectures = TEST_ARCHITECTURES,
    .image = test_image,
    .assembly_count = 1,
    .assemblies = assemblies,
    .type_count = sizeof types / sizeof *types,
    .types = types,
    .entry_point_count = sizeof entry_points / sizeof *entry_points,
    .entry_points = entry_points,
#ifdef TEST_ON_DOUBLE
    .statics_size = sizeof(HybArray),
    .static_count = 1,
    .statics = &(const HybField){.name = "Table", .type = TYPE_INTS},
    .constant_array_count = 1,
    .constant_arrays = &(const HybConstantArray){.size = TEST_TABLE_LENGTH * sizeof(int32_t)},
#endif
};
