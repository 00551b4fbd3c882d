/* manifest.c: prints the manifest of the test satellites.
 *   runtime_manifest library                    C source, for the CPU's code
 *   runtime_manifest double                     the same, with what cuda-double/satellite_extras.c adds
 *   runtime_manifest ARCHITECTURES [FATBIN]     a whole CUDA satellite, by default with code for no GPU */
#include "kernels.h"

#include "manifest/writer.h"
#include "support/files.h"

#include <stdio.h>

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

#define PARAMETER(field, field_type, field_access)                                                                     \
  { .name = #field, .type = (field_type), .offset = offsetof(TestArguments, field), .access = (field_access) }

#define LOOP_ENTRY_POINT(kernel, kernel_needs, steps, width, first_type, first_access, second_type, second_access)     \
  {.name = "Tests." #kernel,                                                                                           \
   .symbol = "test_" #kernel,                                                                                          \
   .mode = HYB_MODE_FLAT,                                                                                              \
   .needs = (kernel_needs),                                                                                            \
   .arguments_size = sizeof(TestArguments),                                                                            \
   .parameter_count = 2,                                                                                               \
   .parameters = (const HybParameter[]){PARAMETER(first, TYPE_##first_type, first_access),                             \
                                        PARAMETER(second, TYPE_##second_type, second_access)},                         \
   .loop = {sizeof(steps) / sizeof *(steps), steps, width}},

static const HybEntryPoint entry_points[] = {
    TEST_KERNELS(ENTRY_POINT) TEST_LOOP_KERNELS(LOOP_ENTRY_POINT){.name = "Tests.read_table",
                                                                  .symbol = "test_read_table",
                                                                  .mode = HYB_MODE_SINGLE,
                                                                  .arguments_size = sizeof(TestArguments),
                                                                  .static_count = 1,
                                                                  .statics = &(const HybStaticUse){0, HYB_ACCESS_READ}},
};

static const HybManifest with_extras = {
    .flavor = "OMP",
    .assembly_count = 1,
    .assemblies = &(const HybAssembly){.name = "Tests", .mvid = TEST_MVID},
    .type_count = COUNT_OF(types),
    .types = types,
    .entry_point_count = COUNT_OF(entry_points),
    .entry_points = entry_points,
    .position_count = 1,
    .positions = &(const HybPosition){0},
    .statics_size = sizeof(HybArray),
    .static_count = 1,
    .statics = &(const HybField){.name = "Table", .type = TYPE_INTS},
    .constant_array_count = 1,
    .constant_arrays = &(const HybConstantArray){.size = TEST_TABLE_LENGTH * sizeof(int32_t)},
};

static const uint32_t empty_fat_binary[] = {0xBA55ED50, 0x00100001, 0, 0};

int main(int count, char **arguments) {
  MappedFile image = {(const uint8_t *)empty_fat_binary, sizeof empty_fat_binary};
  if (count < 2 || (count > 2 && !system_map_file(arguments[2], &image))) return 1;
  HybManifest manifest = with_extras;
  bool has_extras = text_equal(arguments[1], "double");
  if (!has_extras) {
    manifest.entry_point_count = KERNEL_COUNT;
    manifest.statics_size = manifest.static_count = manifest.constant_array_count = 0;
  }
  Arena arena = {0};
  Text output;
  if (has_extras || text_equal(arguments[1], "library")) {
    output = manifest_write_source(&arena, &manifest);
  } else {
    manifest.flavor = "CUDA";
    manifest.architectures = arguments[1];
    output = manifest_write_satellite(&arena, manifest, (const char *)image.bytes, image.size);
  }
  return fwrite(output.bytes, 1, output.length, stdout) != output.length;
}
