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

static bool is_result(const HybEntryPoint *entry, int parameter) {
  return entry->has_result && parameter == entry->parameter_count - 1;
}

static const char *find_obstacle(const HybManifest *manifest, const HybEntryPoint *entry) {
  for (int i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    const char *obstacle = c_types_obstacle(manifest, passing_of(manifest, parameter).element);
    if (!obstacle) continue;
    if (is_result(entry, i))
      return string_format("it returns %s, which only a .NET host has. Fill an array that the caller gives", obstacle);
    if (i == 0 && parameter->type == entry->method.declaring_type && text_equal(parameter->name, "this"))
      return "it is an instance method, and only a .NET host has objects. Make it static";
    return string_format(
        "its parameter '%s' takes %s, which only a .NET host has. Pass numbers, structs of numbers, or "
        "arrays of those",
        parameter->name, obstacle);
  }
  return NULL;
}

static bool is_offered(const HybManifest *manifest, const HybEntryPoint *entry) {
  return !entry->is_inline && !(entry->traits & HYB_TRAIT_IS_BLOCK_VARIANT) &&
         text_ends_with(manifest->types[entry->method.declaring_type].name,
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

/* One entry point's C function and its C++ overload, as they are put together. */
typedef struct {
  StringList taken;
  StringList parameters, arguments;
  struct {
    StringList parameters, statements, arguments, devices;
    const char *result_type, *result;
  } overload;
} Function;

static const char *declare(const char *type, bool is_constant, const char *mark, const char *name) {
  if (is_constant) type = string_format(text_ends_with(type, "*") ? "%sconst" : "const %s", type);
  return string_format("%s%s%s%s", type, text_ends_with(type, "*") ? "" : " ", mark, name);
}

/* C++ also takes constant elements for an array that is not marked, if the kernel only reads it. */
static void add_overload_span(Function *function, const HybParameter *parameter, const char *type, const char *name,
                              StringList lengths) {
  bool is_marked = parameter->access & HYB_ACCESS_READ_ONLY;
  bool is_constant = is_marked || !(parameter->access & HYB_ACCESS_WRITTEN);
  const char *element = is_constant ? string_format(text_ends_with(type, "*") ? "%sconst" : "const %s", type) : type;
  const char *data = string_format("%s.data()", name);
  if (is_constant && !is_marked) data = string_format("const_cast<%s>(%s)", declare(type, false, "*", ""), data);
  LIST_ADD(&function->overload.parameters, string_format("hybridizer::Span<%s> %s", element, name));
  LIST_ADD(&function->overload.devices, string_format("%s.hybridizer_device()", name));
  LIST_ADD(&function->overload.arguments, data,
           lengths.count > 1 ? list_join(lengths, ", ") : string_format("%s.size()", name));
  if (lengths.count == 1) return;
  FOR_EACH (length, lengths) LIST_ADD(&function->overload.parameters, string_format("size_t %s", length));
  LIST_ADD(&function->overload.statements,
           string_format("  hybridizer::detail::require_elements(%s, %s.size(), {%s});\n", c_string(name), name,
                         list_join(lengths, ", ")));
}

static void add_parameter(Function *function, CTypes *types, const HybParameter *parameter, bool is_returned) {
  Passing passing = passing_of(types->manifest, parameter);
  const char *type = c_types_name(types, passing.element);
  const char *name = c_unique_name(&function->taken, parameter->name);
  LIST_ADD(&function->parameters, declare(type, passing.is_constant, passing.is_pointer ? "*" : "", name));
  StringList lengths = {0};
  for (int axis = 0; axis < passing.rank; axis++) {
    const char *suffix = passing.rank > 1 ? string_format("%d", axis) : "";
    const char *length = c_unique_name(&function->taken, string_format("%s_length%s", parameter->name, suffix));
    LIST_ADD(&lengths, length);
    LIST_ADD(&function->parameters, string_format("size_t %s", length));
  }
  LIST_ADD(&function->arguments,
           string_format("      {HYB_HOST_%s, %s%s, %d, %d, %s},\n", passing.kind, passing.is_pointer ? "" : "&", name,
                         passing.element->size, passing.rank,
                         lengths.count > 0 ? string_format("(const size_t[]){%s}", list_join(lengths, ", ")) : "0"));

  if (passing.rank > 0) {
    add_overload_span(function, parameter, type, name, lengths);
    return;
  }
  LIST_ADD(&function->overload.arguments, string_format("%s%s", passing.is_pointer ? "&" : "", name));
  if (is_returned) {
    function->overload.result_type = type;
    function->overload.result = name;
    LIST_ADD(&function->overload.statements, string_format("  %s{};\n", declare(type, false, "", name)));
  } else {
    LIST_ADD(&function->overload.parameters, declare(type, passing.is_constant, passing.is_pointer ? "&" : "", name));
  }
}

static const char *write_overload(Function *function, const char *name, const char *launch) {
  LIST_ADD(&function->overload.parameters, string_format("HybridizerLaunch %s = HybridizerLaunch()", launch));
  LIST_ADD(&function->overload.arguments, string_format("&%s", launch));
  if (function->overload.devices.count > 0)
    LIST_ADD(&function->overload.statements, string_format("  %s = hybridizer::detail::place<@>(%s, {%s});\n", launch,
                                                           launch, list_join(function->overload.devices, ", ")));
  LIST_ADD(&function->overload.statements, string_format("  hybridizer::detail::check<@>(::%s(%s));\n", name,
                                                         list_join(function->overload.arguments, ", ")));
  if (function->overload.result)
    LIST_ADD(&function->overload.statements, string_format("  return %s;\n", function->overload.result));
  return string_format("inline %s(%s) {\n%s}\n\n", declare(function->overload.result_type, false, "", name),
                       list_join(function->overload.parameters, ", "), list_join(function->overload.statements, ""));
}

static void write_function(CFunctions *functions, CTypes *types, const HybEntryPoint *entry, const char *name) {
  Function function = {.overload.result_type = "void"};
  LIST_ADD(&function.taken, "hyb_target", "hyb_kernel", "hyb_arguments", "hyb_host_call");
  for (int i = 0; i < entry->parameter_count; i++)
    add_parameter(&function, types, &entry->parameters[i], is_result(entry, i));
  const char *launch = c_unique_name(&function.taken, "launch");
  LIST_ADD(&function.parameters, string_format("const HybridizerLaunch *%s", launch));
  const char *head = string_format("HybridizerStatus %s(%s)", name, list_join(function.parameters, ", "));
  const char *text = notes_of_entry_point(&types->notes, "comment", entry);
  const char *comment = c_comment("", text ? text : entry->name);
  LIST_ADD(&functions->declarations, comment, string_format("%s;\n\n", head));
  LIST_ADD(&functions->definitions,
           string_format("%s {\n"
                         "  static HybHostKernel hyb_kernel = {%s, %s, %s, 0};\n"
                         "  const HybHostArgument hyb_arguments[] = {\n%s      {0}};\n"
                         "  return hyb_host_call(&hyb_target, &hyb_kernel, hyb_arguments, %s);\n"
                         "}\n\n",
                         head, c_string(entry->name), c_string(entry->symbol), c_string(entry->method.signature),
                         list_join(function.arguments, ""), launch));
  const char *class = string_format("hybridizer::targets::%s_", types->prefix);
  LIST_ADD(&functions->overloads, comment, text_replace(write_overload(&function, name, launch), "@", class));
}

bool c_functions_choose(HostSatellite *satellite) {
  const HybManifest *manifest = satellite->manifest;
  bool has_enums = false;
  for (int i = 0; i < manifest->entry_point_count; i++) {
    const HybEntryPoint *entry = &manifest->entry_points[i];
    if (!is_offered(manifest, entry) || find_obstacle(manifest, entry)) continue;
    LIST_ADD(&satellite->entry_points, string_format("%d", i));
    for (int j = 0; j < entry->parameter_count; j++)
      has_enums |= c_types_has_enum(manifest, passing_of(manifest, &entry->parameters[j]).element);
  }
  return has_enums;
}

CFunctions c_functions_write(CTypes *types, HostSatellites satellites) {
  size_t room = 0;
  FOR_EACH (satellite, satellites) room += (size_t)satellite.manifest->entry_point_count;
  Kernel *kernels = memory_allocate(room * sizeof *kernels);
  int kernel_count = 0;
  FOR_EACH (satellite, satellites) {
    for (int i = 0; i < satellite.manifest->entry_point_count; i++) {
      const HybEntryPoint *entry = &satellite.manifest->entry_points[i];
      if (!is_offered(satellite.manifest, entry)) continue;
      const char *obstacle = find_obstacle(satellite.manifest, entry);
      if (!obstacle) obstacle = notes_of_entry_point(&types->notes, "refusal", entry);
      kernel_count = add_kernel(kernels, kernel_count, (Kernel){satellite.manifest, entry, obstacle});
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
