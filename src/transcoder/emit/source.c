/* source.c: the C++ or CUDA file. Its text is nearly the same for both; hybridizer/kernel.h makes the difference. */
#include "emit/emit.h"

#include "analysis/call_graph.h"
#include "analysis/growth.h"
#include "emit/constant_memory.h"
#include "emit/function.h"
#include "emit/pretty.h"
#include "emit/records.h"
#include "types/attributes.h"

#include <string.h>

static const char *const mode_names[] = {"Single", "Flat", "Staged", "Blocks"};
static const char *const need_names[] = {"BARRIERS", "SHARED", "HEAP", "STACK", "OUTPUT", "TWO_DIMENSIONS", "JOINS"};

const char *emit_symbol(Unit *unit, const EntryPoint *entry) {
  void **symbol = unit_memo(unit, MEMO_SYMBOL, entry);
  if (*symbol) return *symbol;
  const Method *method = entry->method;
  AttributeList marks = attributes_of_method(method, OUR_ATTRIBUTE("EntryPoint"));
  const char *stem = attribute_text(marks.items, 0, "Name");
  if (!stem || !*stem) stem = text_format(unit->arena, "%s.%s", method->owner->full_name, method->name);
  return *symbol = (void *)names_symbol(&unit->names, stem);
}

/* The C# name, mangled as a C++ function's would be. Overloads and generic instances get a number. */
const char *emit_gpu_symbol(Unit *unit, const EntryPoint *entry) {
  if (!text_equal(unit->program->universe->flavor, "CUDA")) return NULL;
  Text scope = {.arena = unit->arena};
  StringList parts = text_split(unit->arena, entry->method->owner->full_name, ".+");
  FOR_EACH (part, parts) {
    const char *word = names_sanitise(unit->arena, part);
    text_print(&scope, "%zu%s", strlen(word), word);
  }
  const char *name = names_sanitise(unit->arena, entry->method->name);
  for (int number = 1;; number++) {
    const char *word = number > 1 ? text_format(unit->arena, "%s_%d", name, number) : name;
    const char *symbol = text_format(unit->arena, "_ZN%s%zu%sEv", scope.bytes, strlen(word), word);
    void **holder = map_place_text(unit->arena, &unit->known, symbol);
    if (!*holder) *holder = (void *)entry;
    if (*holder == entry) return symbol;
  }
}

static const char *needs_text(Arena *arena, int needs) {
  Text text = {.arena = arena};
  for (int bit = 0; bit < COUNT_OF(need_names); bit++)
    if (needs >> bit & 1) text_print(&text, "%sHYB_NEEDS_%s", text.length ? " | " : "", need_names[bit]);
  return needs ? text.bytes : "0";
}

/* ptxas crashes if it removes a kernel's last call of a recursive function: see tests/nvcc/dead_recursion.cu. */
static void keep_recursive_functions(Unit *unit, Text *text, Function *kernel) {
  if (!(kernel->effects & EFFECT_RECURSION)) return;
  FunctionList functions = call_graph_from(unit->arena, kernel);
  FOR_EACH (function, functions)
    if (function->is_recursive)
      text_print(text, "  hyb::keep_called(%s, thread);\n", unit_function_name(unit, function));
}

static void write_kernel(Unit *unit, Text *text, const EntryPoint *entry) {
  const Record *arguments = record_of_arguments(unit, entry);
  record_define(unit, text, arguments);
  AttributeList bounds = attributes_of_method(entry->method, OUR_ATTRIBUTE("LaunchBounds"));
  int most_threads = bounds.count ? (int)attribute_integer(bounds.items, 0, "MaxThreadsPerBlock") : 0;
  const char *gpu_symbol = emit_gpu_symbol(unit, entry);
  if (gpu_symbol)
    text_print(text, "#define %s %s // profilers show it demangled\n", emit_symbol(unit, entry), gpu_symbol);
  Text stages = {.arena = unit->arena};
  FOR_EACH_IN_FUNCTION (loop, entry->function)
    if (unit_stage_number(unit, loop)) text_print(&stages, ", %d", unit_stage_number(unit, loop));
  if (entry->mode == HYB_MODE_STAGED)
    text_print(text, "HYB_STAGES(%s%s)\n", emit_symbol(unit, entry), stages.length ? stages.bytes : ",");
  text_print(text, "HYB_%sKERNEL(%s, %s, %s, %s", most_threads > 0 ? "BOUNDED_" : "", emit_symbol(unit, entry),
             mode_names[entry->runs_own_blocks ? HYB_MODE_SINGLE : entry->mode], needs_text(unit->arena, entry->needs),
             arguments->name);
  if (most_threads > 0) {
    int fewest_blocks = (int)attribute_integer(bounds.items, 1, "MinBlocksPerMultiprocessor");
    text_print(text, ", %d, %d", most_threads, fewest_blocks > 0 ? fewest_blocks : 1);
  }
  bool has_thread = entry->function->effects & EFFECT_THREAD;
  Text call = {.arena = unit->arena};
  if (has_thread) pretty_list_add(&call, "thread");
  FOR_EACH (member, arguments->members) pretty_list_add(&call, text_format(unit->arena, "arguments.%s", member.name));
  text_add(text, ") {\n");
  if (gpu_symbol) keep_recursive_functions(unit, text, entry->function);
  pretty_print(text, 1, text_format(unit->arena, "%s;", pretty_call(unit_function_name(unit, entry->function), &call)));
  text_add(text, "}\n\n");
}

static void add_section(Text *text, const Text *section) {
  if (section->length) text_print(text, "%s\n", section->bytes);
}

static void add_includes(Text *text, const Unit *unit) {
  text_add(text, "#include <hybridizer/kernel.h>\n");
  FOR_EACH (file, unit->includes) {
    /* A header's name has no escapes, so one that would end the directive is left for the compiler to miss. */
    bool is_angled = *file == '<';
    const char *name = file + (is_angled || *file == '"');
    text_print(text, "#include %c%.*s%c\n", is_angled ? '<' : '"', (int)strcspn(name, "\">\r\n"), name,
               is_angled ? '>' : '"');
  }
}

static Text number_own_lines(const Text *marked, const char *file_name) {
  Text text = {.arena = marked->arena};
  int line = 1;
  for (const char *at = marked->bytes; *at; line++) {
    size_t length = strcspn(at, "\n");
    if (text_starts_with(at, OWN_LINES_MARK)) {
      text_print(&text, "#line %d ", line + 1);
      text_add_quoted(&text, file_name);
    } else {
      text_add_bytes(&text, at, length);
    }
    text_add(&text, "\n");
    at += length + (at[length] != 0);
  }
  return text;
}

Text emit_source(Unit *unit, const char *file_name) {
  Program *program = unit->program;
  Text text = {.arena = unit->arena}, prototypes = text, definitions = text, statics = text;
  growth_limit(program);
  FOR_EACH (function, program->reached) function_write(unit, function, &prototypes, &definitions);
  FOR_EACH (entry, program->entry_points) write_kernel(unit, &definitions, entry);
  if (program->statics.count) {
    record_define(unit, &statics, record_of_statics(unit));
    text_add(&statics,
             "HYB_FUNCTION Statics& statics(hyb::Thread& thread) { return *(Statics*)hyb::statics(thread); }\n");
  }
  constant_memory_define(unit, &unit->data);
  text_add(&text,
           "// Generated by Hybridizer from C#. Edits here are lost at the next build.\n"
           "// hyb::add and its like wrap around as C# does; plain operators stand where nothing can overflow.\n"
           "// The last number in a check is a place in the C#, which the manifest turns into a file and line.\n");
  add_includes(&text, unit);
  text_add(&text, "\nnamespace kernels {\n\n");
  add_section(&text, &unit->constants);
  records_define_all(unit, &text);
  add_section(&text, &statics);
  add_section(&text, &unit->data);
  add_section(&text, &prototypes);
  text_print(&text, "%s} // namespace kernels\n", text_string(&definitions));
  return program->options.has_line_info ? number_own_lines(&text, file_name) : text;
}
