#include "sample.h"

#include "support/arena.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define ITEMS(array) COUNT_OF(array), array

static const HybField fields[] = {{"first", 2, 3, 8, 1}, {"second", 3, 1, 12, 0}};

static const HybType types[] = {
    {0},
    {"System.Int32", HYB_TYPE_SCALAR, 4},
    {"Holder", HYB_TYPE_CLASS, 32, 1, 7, ITEMS(fields), HYB_RETURN_SINGLETON, 24, "Holders", "Instance"},
    {"System.Int32[]", HYB_TYPE_ARRAY, 16, 1, 1},
};

static const int32_t type_arguments[] = {1, 3}, sources[] = {1}, host_targets[] = {1, 0};
static const HybParameter parameters[] = {{"values", 3, 16, HYB_ACCESS_READ}, {"", 1, 32, 0}};
static const HybStaticUse static_uses[] = {{1, HYB_ACCESS_WRITTEN}};
static const HybSizeStep shared_steps[] = {{HYB_SIZE_BLOCK, 1}}, loop_steps[] = {{0, -5}, {HYB_SIZE_ARGUMENT, 24}};
static const HybWrite writes[] = {{"values", "first", 1, 2}}, polls[] = {{NULL, "second", 3, 1}};
static const HybFormula formulas[] = {{0}, {HYB_FORMULA_ARGUMENT, -32, 1, 8}};
static const HybArrayAccess accesses[] = {{HYB_MUST_WRITE, 0, 8, 1, -4, 16, 5, 12, {1, [11] = 7}}};

static const HybEntryPoint entry_points[] = {
    {.name = "Holder.Run",
     .symbol = "run_kernel",
     .method = {"Run", "void`2(int[])", 2, ITEMS(type_arguments), ITEMS(sources), 1},
     .mode = HYB_MODE_BLOCKS,
     .needs = HYB_NEEDS_JOINS,
     .arguments_size = 40,
     .parameter_count = COUNT_OF(parameters),
     .parameters = parameters,
     .static_count = COUNT_OF(static_uses),
     .statics = static_uses,
     .shared_step_count = COUNT_OF(shared_steps),
     .shared_steps = shared_steps,
     .loop = {ITEMS(loop_steps), 4},
     .position = 0,
     .write_count = COUNT_OF(writes),
     .writes = writes,
     .traits = HYB_TRAIT_LEAVES_OBJECTS,
     .given_name = "_ZN6Holder3RunEv",
     .block_variant = 1,
     .join_position = 2,
     .host_target_count = COUNT_OF(host_targets),
     .host_targets = host_targets,
     .slots = "Area ",
     .accesses = {ITEMS(formulas), ITEMS(accesses)},
     .poll_count = COUNT_OF(polls),
     .polls = polls,
     .uses = "first =second "},
    {.name = "Holder.Run"},
};

static const HybAssembly assemblies[] = {{"App", "mvid", "1.2.3.4", 0xFEDCBA9876543210, 1, 0},
                                         {"Core", .is_library = 1}};
static const HybMethod delegate_targets[] = {{0}, {"Step", "int`0(int)", 2}};
static const HybPosition positions[] = {{"Größe.cs", "Run", 10, 20}, {"Größe.cs", "Step", 30, 40}, {"", "Other"}};
static const HybException exceptions[] = {{2, "refused", -5, "_paramName", "count"}, {.type = 2}};
static const HybDefinition definitions[] = {{"Holder", "Holder", NULL, "Area ", 1, 0},
                                            {"Holder.Run", "Holder, App", "Run", "void`2(int[])", UINT64_MAX, 1}};
static const char *const static_members[] = {"Holder::Count", "Holder::Step"};
static const HybConstantArray constant_arrays[] = {{1, 64, 128}};

HybManifest sample_manifest(int version) {
  (void)version;
  return (HybManifest){
      .flavor = "CUDA",
      .architectures = "sm_90",
      .cub_library = {1000, 2000},
      .assembly_count = COUNT_OF(assemblies),
      .assemblies = assemblies,
      .type_count = COUNT_OF(types),
      .types = types,
      .entry_point_count = COUNT_OF(entry_points),
      .entry_points = entry_points,
      .statics_size = 48,
      .static_count = COUNT_OF(fields),
      .statics = fields,
      .delegate_target_count = COUNT_OF(delegate_targets),
      .delegate_targets = delegate_targets,
      .position_count = COUNT_OF(positions),
      .positions = positions,
      .exception_count = COUNT_OF(exceptions),
      .exceptions = exceptions,
      .trace = {2, 0x80000001, -1, 5, INT64_MAX},
      .definition_count = COUNT_OF(definitions),
      .definitions = definitions,
      .static_member_count = COUNT_OF(static_members),
      .static_members = static_members,
      .constant_array_count = COUNT_OF(constant_arrays),
      .constant_arrays = constant_arrays,
  };
}
