#include "c_host/c_functions.h"

#include <string.h>

typedef struct {
  const HybManifest *manifest;
  const HybEntryPoint *entry;
  const char *obstacle;
} Kernel;

typedef struct {
  const char *kind;       /* a HybHostKind */
  const HybType *element; /* or the type itself, of a value */
  int rank;
  bool is_pointer;
  bool is_constant;
} Passing;

static Passing passing_of(const HybManifest *manifest, const HybParameter *parameter) {
  const HybType *types = manifest->types;
  const HybType *type = &types[parameter->type];
  bool is_in = (parameter->access & HYB_ACCESS_READ_ONLY) != 0;
  if (type->kind == HYB_TYPE_ARRAY) return (Passing){"ARRAY", &types[type->element], type->rank, true, is_in};
  if (type->kind == HYB_TYPE_REFERENCE) return (Passing){"REFERENCE", &types[type->element], 0, true, is_in};
  if (text_starts_with(type->name, "System.ReadOnlySpan`1[") || text_starts_with(type->name, "System.Span`1["))
    return (Passing){"SPAN", &types[types[type->fields[0].type].element], 1, true, is_in};
  return (Passing){"VALUE", type, 0, false, false};
}

static const char *find_obstacle(const HybManifest *manifest, const HybEntryPoint *entry) {
  for (int i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    const char *obstacle = c_types_obstacle(manifest, passing_of(manifest, parameter).element);
    if (!obstacle) continue;
    if (i == 0 && parameter->type == entry->method.declaring_type && text_equal(parameter->name, "this"))
      return "it is an instance method, and only a .NET host has objects. Make it static";
    return string_format(
        "its parameter '%s' takes %s, which only a .NET host has. Pass numbers, structs of numbers, or "
        "arrays of those",
        parameter->name, obstacle);
  }
  const HybField *field = entry->static_count > 0 ? &manifest->statics[entry->statics[0].field] : NULL;
  /* A static constructor can reach a kernel only through static fields, and those come first. */
  if (field && field->name[0] != '.') {
    return string_format(
        "it uses the static field %s.%s, whose value only a .NET host has. Make it const, or pass it as "
        "a parameter",
        c_types_display_name(&manifest->types[field->declaring_type]), field->name);
  }
  if (entry->needs & HYB_NEEDS_OUTPUT)
    return "it writes to the console or builds the message of an exception, and only a .NET host formats text. Return "
           "the values, and throw with a literal message";
  return NULL;
}

static bool is_own(const HybManifest *manifest, const HybEntryPoint *entry) {
  return text_ends_with(manifest->types[entry->method.declaring_type].name,
                        string_format(", %s", manifest->assemblies[0].name));
}

static bool is_same_kernel(const HybEntryPoint *first, const HybEntryPoint *second) {
  return text_equal(first->symbol, second->symbol) && text_equal(first->name, second->name) &&
         text_equal(first->method.signature, second->method.signature);
}

static int add_kernel(Kernel *kernels, int count, Kernel kernel) {
  for (int i = 0; i < count; i++) {
    if (!is_same_kernel(kernels[i].entry, kernel.entry)) continue;
    if (!kernels[i].obstacle) kernels[i].obstacle = kernel.obstacle;
    return count;
  }
  kernels[count] = kernel;
  return count + 1;
}

static const char *method_name(const Kernel *kernel) {
  return strrchr(kernel->entry->name, '.') + 1;
}

static const char *long_name(const HybEntryPoint *entry) {
  return entry->given_name ? entry->given_name : entry->name;
}

static const char *function_name(CTypes *types, const Kernel *kernels, int count, const Kernel *kernel) {
  const char *name = method_name(kernel);
  for (const Kernel *other = kernels; other < kernels + count; other++)
    if (other != kernel && text_equal(method_name(other), method_name(kernel))) name = long_name(kernel->entry);
  return c_unique_name(&types->taken, string_format("%s_%s", types->prefix, name));
}

/* Adds the C parameters, and returns the HybHostArgument. */
static const char *write_parameter(CTypes *types, const HybParameter *parameter, StringList *taken,
                                   StringList *parameters) {
  Passing passing = passing_of(types->manifest, parameter);
  const char *type = c_types_name(types, passing.element);
  const char *name = c_unique_name(taken, parameter->name);
  if (passing.is_constant) type = string_format(text_ends_with(type, "*") ? "%sconst" : "const %s", type);
  LIST_ADD(parameters,
           string_format("%s%s%s%s", type, text_ends_with(type, "*") ? "" : " ", passing.is_pointer ? "*" : "", name));
  StringList lengths = {0};
  for (int axis = 0; axis < passing.rank; axis++) {
    const char *suffix = passing.rank > 1 ? string_format("%d", axis) : "";
    const char *length = c_unique_name(taken, string_format("%s_length%s", parameter->name, suffix));
    LIST_ADD(&lengths, length);
    LIST_ADD(parameters, string_format("size_t %s", length));
  }
  return string_format("      {HYB_HOST_%s, %s%s, %d, %d, %s},\n", passing.kind, passing.is_pointer ? "" : "&", name,
                       passing.element->size, passing.rank,
                       lengths.count > 0 ? string_format("(const size_t[]){%s}", list_join(lengths, ", ")) : "0");
}

static void write_function(CFunctions *functions, CTypes *types, const HybEntryPoint *entry, const char *name) {
  StringList taken = {0};
  LIST_ADD(&taken, "hyb_target", "hyb_kernel", "hyb_arguments", "hyb_host_call");
  StringList parameters = {0};
  StringList arguments = {0};
  for (int i = 0; i < entry->parameter_count; i++)
    LIST_ADD(&arguments, write_parameter(types, &entry->parameters[i], &taken, &parameters));
  const char *launch = c_unique_name(&taken, "launch");
  LIST_ADD(&parameters, string_format("const HybridizerLaunch *%s", launch));
  const char *head = string_format("HybridizerStatus %s(%s)", name, list_join(parameters, ", "));
  LIST_ADD(&functions->declarations, string_format("/* %s */\n%s;\n\n", entry->name, head));
  LIST_ADD(&functions->definitions,
           string_format("%s {\n"
                         "  static const HybHostKernel hyb_kernel = {%s, %s, %s};\n"
                         "  const HybHostArgument hyb_arguments[] = {\n%s      {0}};\n"
                         "  return hyb_host_call(&hyb_target, &hyb_kernel, hyb_arguments, %s);\n"
                         "}\n\n",
                         head, c_string(entry->name), c_string(entry->symbol), c_string(entry->method.signature),
                         list_join(arguments, ""), launch));
}

CFunctions c_functions_write(CTypes *types, const HybManifest *const *manifests, int count) {
  size_t room = 0;
  for (int i = 0; i < count; i++) room += (size_t)manifests[i]->entry_point_count;
  Kernel *kernels = memory_allocate(room * sizeof *kernels);
  int kernel_count = 0;
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < manifests[i]->entry_point_count; j++) {
      const HybEntryPoint *entry = &manifests[i]->entry_points[j];
      if (is_own(manifests[i], entry) && !entry->is_inline && !(entry->traits & HYB_TRAIT_IS_BLOCK_VARIANT))
        kernel_count =
            add_kernel(kernels, kernel_count, (Kernel){manifests[i], entry, find_obstacle(manifests[i], entry)});
    }
  }

  /* Before any struct takes a name. */
  const char **names = (const char **)memory_allocate(room * sizeof *names);
  for (int i = 0; i < kernel_count; i++) names[i] = function_name(types, kernels, kernel_count, &kernels[i]);

  CFunctions functions = {0};
  for (int i = 0; i < kernel_count; i++) {
    types->manifest = kernels[i].manifest;
    if (!kernels[i].obstacle) {
      write_function(&functions, types, kernels[i].entry, names[i]);
      continue;
    }
    const char *refusal =
        string_format("C cannot launch the kernel %s: %s", kernels[i].entry->name, kernels[i].obstacle);
    LIST_ADD(&functions.refusals, refusal);
    LIST_ADD(&functions.declarations,
             string_format("#define %s(...) HYBRIDIZER_UNAVAILABLE(%s)\n\n", names[i], c_string(refusal)));
  }
  return functions;
}
