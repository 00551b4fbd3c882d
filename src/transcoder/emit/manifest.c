/* manifest.c: the C file that describes a satellite; see hybridizer/manifest.h. */
#include "emit/emit.h"

#include "analysis/field_runs.h"
#include "emit/definitions.h"
#include "emit/records.h"
#include "emit/returning.h"
#include "metadata/versions.h"
#include "support/checksum.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/spelling.h"
#include "types/types.h"

#include <inttypes.h>

/* Past this, comparing a kernel's methods is quicker than reading the file. */
enum { MOST_SUMMED_BYTES = 32 << 20 };

/* A C array being written. Those that its rows point to are finished first, and so come before it in the file. */
typedef struct {
  Text rows;
  int count;
} Rows;

typedef struct {
  Unit *unit;
  Text text;
  int array_count;
  Map statics;    /* from a field to its place in the program's list */
  Map assemblies; /* from an assembly to its row */
  Definitions definitions;
} Manifest;

static const char image_text[] = "#ifndef HYB_ARCHITECTURES\n"
                                 "#define HYB_ARCHITECTURES \"\"\n"
                                 "#endif\n\n"
                                 "#ifdef HYB_IMAGE_FILE\n"
                                 "__asm__(\".pushsection .nv_fatbin, \\\"a\\\"\\n.balign "
                                 "16\\nhybridizer_image:\\n.incbin \\\"\" HYB_IMAGE_FILE \"\\\"\\n.popsection\");\n"
                                 "extern const char hybridizer_image[] __attribute__((visibility(\"hidden\")));\n"
                                 "#define HYB_IMAGE hybridizer_image\n"
                                 "#else\n"
                                 "#define HYB_IMAGE 0\n"
                                 "#endif\n\n";

static Rows new_rows(const Manifest *manifest) {
  return (Rows){.rows.arena = manifest->unit->arena};
}

static void add_row(Rows *rows, const char *pattern, ...) PRINTF_LIKE(2);

static void add_row(Rows *rows, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_print(&rows->rows, "    %s,\n", text_format_list(rows->rows.arena, pattern, arguments));
  va_end(arguments);
  rows->count++;
}

/* Returns "count, array". */
static const char *finish_rows(Manifest *manifest, const Rows *rows, const char *type, const char *name) {
  if (!rows->count) return "0, 0";
  name = text_format(manifest->unit->arena, "%s_%d", name, ++manifest->array_count);
  text_print(&manifest->text, "static const %s %s[] = {\n%s};\n", type, name, rows->rows.bytes);
  return text_format(manifest->unit->arena, "%d, %s", rows->count, name);
}

static const char *quoted(const Manifest *manifest, const char *string) {
  if (!string) return "0";
  Text text = {.arena = manifest->unit->arena};
  text_add_quoted(&text, string);
  return text.bytes;
}

static int static_number(const Manifest *manifest, const Field *field) {
  return (int)((Field **)map_get_pair(&manifest->statics, field, NULL) - manifest->unit->program->statics.items);
}

static const char *list_fields(Manifest *manifest, const Record *record) {
  Unit *unit = manifest->unit;
  Rows rows = new_rows(manifest);
  FOR_EACH (member, record->members) {
    if (record->origin_offset && member.offset == record->origin_offset) continue;
    Field *field = member.field;
    bool is_part_of_value = field->owner->kind == TYPE_STRUCT && !(field->flags & MEMBER_FLAG_STATIC);
    int owner = unit_type_id(unit, field->owner), type = unit_type_id(unit, field->type);
    add_row(&rows, "{%s, %d, %d, %d, %d}", quoted(manifest, field->name), owner, type, member.offset,
            is_part_of_value || map_get_pair(&unit->program->written_fields, field_place(field), NULL));
  }
  return finish_rows(manifest, &rows, "HybField", "fields");
}

static const char *kind_of(const Type *type) {
  switch (type->kind) {
  case TYPE_STRUCT: return "STRUCT";
  case TYPE_ARRAY: return "ARRAY";
  case TYPE_DELEGATE: return "DELEGATE";
  case TYPE_REFERENCE: return "REFERENCE";
  default: return type == type->universe->string ? "STRING" : type->kind < TYPE_CLASS ? "SCALAR" : "CLASS";
  }
}

static const char *list_types(Manifest *manifest) {
  Unit *unit = manifest->unit;
  Map from_host = {0};
  FOR_EACH (type, unit->program->host_types) {
    map_add_pair(unit->arena, &from_host, type, NULL);
    unit_type_id(unit, type);
  }
  Rows rows = new_rows(manifest);
  add_row(&rows, "{\"\", HYB_TYPE_SCALAR, 0, 0, 0, 0, 0, 0, 0, 0, 0}");
  FOR_EACH (type, unit->types) {
    const Layout *layout = type_layout(type);
    const Record *record = type->kind == TYPE_STRUCT || (type->kind == TYPE_CLASS && type != type->universe->string)
                               ? record_of(unit, type)
                               : NULL;
    Type *element = type->kind == TYPE_ARRAY || type->kind == TYPE_REFERENCE ? type->element : type_boxed_array(type);
    bool lists_fields = record && !element && type->assembly != type->universe->kernel_library &&
                        (type->kind == TYPE_STRUCT || map_get_pair(&from_host, type, NULL));
    bool is_for_kernels_only = type->kind == TYPE_CLASS && record && !element && !lists_fields;
    int size = is_for_kernels_only ? 0 : record ? record->size : layout->size;
    int element_id = element ? unit_type_id(unit, element) : 0;
    Returning returning = record ? returning_of(unit->program, type) : (Returning){0};
    bool is_copied = returning.way == HYB_RETURN_COPY || returning.way == HYB_RETURN_HASHED;
    add_row(&rows, "{%s, HYB_TYPE_%s, %d, %d, %d, %s, %d, %d, %s, %s}", quoted(manifest, type_qualified_name(type)),
            kind_of(type), size, element_id,
            type->kind == TYPE_ARRAY  ? type->rank
            : layout->is_inline_array ? layout->repeat
                                      : 0,
            lists_fields || is_copied ? list_fields(manifest, record) : "0, 0", returning.way,
            record ? record->origin_offset : 0, quoted(manifest, returning.holder),
            quoted(manifest, returning.property));
  }
  return finish_rows(manifest, &rows, "HybType", "types");
}

static const char *list_sources(Manifest *manifest, const Sources *sources) {
  Rows rows = new_rows(manifest);
  DefinitionNumbers numbers = sources ? definitions_add(&manifest->definitions, sources) : (DefinitionNumbers){0};
  FOR_EACH (number, numbers) add_row(&rows, "%d", number);
  return finish_rows(manifest, &rows, "int32_t", "sources");
}

static const char *describe_method(Manifest *manifest, const Method *method, const Sources *sources,
                                   bool chooses_override) {
  const char *source_list = list_sources(manifest, sources);
  Rows arguments = new_rows(manifest);
  FOR_EACH (argument, method->arguments) add_row(&arguments, "%d", unit_type_id(manifest->unit, argument));
  return text_format(manifest->unit->arena, "{%s, %s, %d, %s, %s, %d}", quoted(manifest, method->name),
                     quoted(manifest, spell_signature(method->owner->assembly, method->token)),
                     unit_type_id(manifest->unit, method->owner),
                     finish_rows(manifest, &arguments, "int32_t", "type_arguments"), source_list, chooses_override);
}

static const char *list_steps(Manifest *manifest, SizeSteps steps, const Record *arguments) {
  Rows rows = new_rows(manifest);
  FOR_EACH (step, steps) {
    if (step.operation == HYB_SIZE_ARGUMENT || step.operation == HYB_SIZE_COUNT) {
      const Member *member = &arguments->members.items[step.operand];
      step.operand = member->offset + (member->field->type->kind == TYPE_ARRAY ? (int)offsetof(HybArray, length) : 0);
    }
    add_row(&rows, "{%d, %d}", step.operation, step.operand);
  }
  return finish_rows(manifest, &rows, "HybSizeStep", "steps");
}

static const char *list_writes(Manifest *manifest, HostWrites writes) {
  Rows rows = new_rows(manifest);
  FOR_EACH (write, writes)
    add_row(&rows, "{%s, %s, %d, %d}", quoted(manifest, write.root),
            quoted(manifest, write.field ? write.field->name : NULL),
            write.element ? unit_type_id(manifest->unit, write.element) : HYB_NO_TYPE,
            unit_position(manifest->unit, write.position));
  return finish_rows(manifest, &rows, "HybWrite", "writes");
}

/* -1 if tuning has left no use of it. */
static int offset_of(Unit *unit, Field *field, bool is_static) {
  const Record *record = is_static ? record_of_statics(unit) : record_of(unit, field->owner);
  FOR_EACH (member, record->members)
    if (member.field == field) return member.offset;
  return -1;
}

static const char *describe_accesses(Manifest *manifest, const EntryPoint *entry) {
  Rows formulas = new_rows(manifest), accesses = formulas;
  FOR_EACH (formula, entry->formulas) {
    if (formula.operation == HYB_FORMULA_FIELD)
      formula.right = offset_of(manifest->unit, entry->formula_fields.items[formula.right], formula.left < 0);
    add_row(&formulas, "{%d, %d, %d, %d}", formula.operation, formula.bits, formula.left, formula.right);
  }
  FOR_EACH (listed, entry->array_accesses) {
    const HybArrayAccess *access = &listed.access;
    Text conditions = {.arena = manifest->unit->arena};
    for (int i = 0; i < access->condition_count || !i; i++)
      text_print(&conditions, "%s%d", i ? ", " : "", access->conditions[i]);
    add_row(&accesses, "{%d, %d, %d, %d, %d, %d, %d, %d, {%s}}", access->kind, access->parameter, access->place,
            access->offset, access->displacement, access->size, access->order, access->condition_count,
            conditions.bytes);
  }
  const char *formula_list = finish_rows(manifest, &formulas, "HybFormula", "formulas");
  return text_format(manifest->unit->arena, "{%s, %s}", formula_list,
                     finish_rows(manifest, &accesses, "HybArrayAccess", "accesses"));
}

static const char *list_host_targets(Manifest *manifest, const EntryPoint *entry) {
  Rows rows = new_rows(manifest);
  FOR_EACH (target, entry->sources.host_targets) add_row(&rows, "%d", unit_delegate_id(manifest->unit, target) - 1);
  return finish_rows(manifest, &rows, "int32_t", "host_targets");
}

static const char *describe_trace(Arena *arena, const TraceOptions *trace) {
  return text_format(arena, "{%d, 0x%" PRIX32 ", %" PRId64 ", %" PRId64 ", %" PRId64 "}", trace->level, trace->mask,
                     trace->block, trace->first_id, trace->last_id);
}

static void add_entry_point(Manifest *manifest, Rows *rows, const EntryPoint *entry) {
  Unit *unit = manifest->unit;
  const Method *method = entry->method;
  const Record *arguments = record_of_arguments(unit, entry);
  Rows parameters = new_rows(manifest), statics = parameters;
  FOR_EACH (member, arguments->members)
    add_row(&parameters, "{%s, %d, %d, %d}", quoted(manifest, member.field->name),
            unit_type_id(unit, member.field->type), member.offset, entry->access[member_index]);
  FOR_EACH (use, entry->statics) add_row(&statics, "{%d, %d}", static_number(manifest, use.field), use.access);
  const char *name = text_format(unit->arena, "%s.%s", method->owner->full_name, method->name);
  const char *identity = describe_method(manifest, method, &entry->sources, false);
  const char *parameter_list = finish_rows(manifest, &parameters, "HybParameter", "parameters");
  const char *static_list = finish_rows(manifest, &statics, "HybStaticUse", "static_uses");
  const char *shared_list = list_steps(manifest, entry->shared_steps, arguments);
  const char *loop_list = list_steps(manifest, entry->loop_steps, arguments);
  const char *write_list = list_writes(manifest, entry->writes);
  const char *poll_list = list_writes(manifest, entry->polls);
  const char *target_list = list_host_targets(manifest, entry);
  const char *accesses = describe_accesses(manifest, entry);
  add_row(rows, "{%s, %s, %s, %d, %d, %d, %s, %s, %s, {%s, %d}, %d, %s, %d, %s, %d, %d, %s, %s, %s, %s, %s}",
          quoted(manifest, name), quoted(manifest, emit_symbol(unit, entry)), identity, entry->mode, entry->needs,
          arguments->size, parameter_list, static_list, shared_list, loop_list, entry->loop_width,
          unit_position(unit, entry->function->position), write_list, entry->traits,
          quoted(manifest, emit_given_name(entry)), entry->block_variant,
          entry->join_position ? unit_position(unit, entry->join_position) : 0, target_list,
          quoted(manifest, definitions_slots(unit->arena, &entry->sources)), accesses, poll_list,
          quoted(manifest, entry->uses));
}

static void add_assembly(Manifest *manifest, Rows *rows, const Assembly *assembly) {
  const Program *program = manifest->unit->program;
  const Metadata *metadata = assembly->metadata;
  const InputFile *file = &assembly->image.file;
  const char *version = version_text(program->arena, versions_of(&assembly->image).assembly);
  bool is_summed = !assembly->is_library && file->size <= MOST_SUMMED_BYTES;
  int *row = *map_place_pair(program->arena, &manifest->assemblies, assembly, NULL) = NEW(program->arena, int);
  *row = rows->count;
  add_row(rows, "{%s, \"%s\", \"%s\", 0x%" PRIX64 "U, %d}", quoted(manifest, assembly->name),
          metadata_guid(program->arena, metadata, TOKEN(TABLE_MODULE, 1), MODULE_MVID), version,
          is_summed ? checksum_of(file->bytes, file->size) : 0, definitions_need_same_build(program, assembly));
}

/* Returns "count of the user's, count of libraries, array". */
static const char *list_assemblies(Manifest *manifest) {
  const Program *program = manifest->unit->program;
  const Universe *universe = program->universe;
  Rows rows = new_rows(manifest);
  add_assembly(manifest, &rows, program->assembly);
  FOR_EACH (assembly, universe->assemblies)
    if (!assembly->is_library && assembly != program->assembly) add_assembly(manifest, &rows, assembly);
  int user_count = rows.count;
  FOR_EACH (assembly, universe->assemblies)
    if (assembly->is_library && assembly != universe->kernel_library) add_assembly(manifest, &rows, assembly);
  rows.count -= user_count;
  return text_format(program->arena, "%d, %s", user_count, finish_rows(manifest, &rows, "HybAssembly", "assemblies"));
}

static const char *list_definitions(Manifest *manifest) {
  Rows definitions = new_rows(manifest), members = definitions;
  FOR_EACH (definition, manifest->definitions.items)
    add_row(&definitions, "{%s, %s, %s, %s, 0x%" PRIX64 "U, %d}",
            quoted(manifest,
                   definition.method ? method_display_name(definition.method) : type_display_name(definition.type)),
            quoted(manifest, type_qualified_name(definition.type)),
            quoted(manifest, definition.method ? definition.method->name : NULL),
            quoted(manifest, definition.signature), definition.fingerprint,
            *(int *)map_get_pair(&manifest->assemblies, definition.type->assembly, NULL));
  FOR_EACH (member, manifest->definitions.static_members) add_row(&members, "%s", quoted(manifest, member));
  const char *definition_list = finish_rows(manifest, &definitions, "HybDefinition", "definitions");
  return text_format(manifest->unit->arena, "%s, %s", definition_list,
                     finish_rows(manifest, &members, "char *const", "static_members"));
}

static const char *list_delegate_targets(Manifest *manifest) {
  Unit *unit = manifest->unit;
  Rows rows = new_rows(manifest);
  FOR_EACH (target, unit->program->delegate_targets) unit_delegate_id(unit, target.function);
  FOR_EACH (target, unit->delegate_targets) {
    bool is_virtual = target->kind == FUNCTION_VIRTUAL;
    bool exists_on_host = (target->kind == FUNCTION_METHOD || is_virtual) &&
                          target->method->owner->assembly != unit->program->universe->kernel_library;
    const Sources *sources = map_get_pair(&unit->program->target_sources, target, NULL);
    add_row(&rows, "%s",
            exists_on_host ? describe_method(manifest, target->method, sources, is_virtual)
                           : "{0, 0, 0, 0, 0, 0, 0, 0}");
  }
  return finish_rows(manifest, &rows, "HybMethod", "delegate_targets");
}

static const char *list_faults(Manifest *manifest) {
  Unit *unit = manifest->unit;
  Rows positions = new_rows(manifest), exceptions = positions;
  FOR_EACH (position, unit->positions)
    add_row(&positions, "{%s, %s, %d, %d}", quoted(manifest, position->line ? position->file : ""),
            quoted(manifest, position->method), position->line, position->column);
  FOR_EACH (exception, unit->exceptions)
    add_row(&exceptions, "{%d, %s}", unit_type_id(unit, exception.type), quoted(manifest, exception.message));
  const char *position_list = finish_rows(manifest, &positions, "HybPosition", "positions");
  return text_format(unit->arena, "%s, %s", position_list,
                     finish_rows(manifest, &exceptions, "HybException", "exceptions"));
}

static const char *list_constant_arrays(Manifest *manifest) {
  Rows rows = new_rows(manifest);
  FOR_EACH (copy, manifest->unit->constant_arrays)
    add_row(&rows, "{%d, %d, %d}", static_number(manifest, copy.field), copy.offset, copy.size);
  return finish_rows(manifest, &rows, "HybConstantArray", "constant_arrays");
}

Text emit_manifest(Unit *unit) {
  Manifest manifest = {.unit = unit, .text.arena = unit->arena, .definitions.arena = unit->arena};
  FOR_EACH (field, unit->program->statics)
    *map_place_pair(unit->arena, &manifest.statics, field, NULL) = (void *)&unit->program->statics.items[field_index];
  text_print(
      &manifest.text,
      "/* Generated by Hybridizer. Edits here are lost at the next build. */\n#include <hybridizer/manifest.h>\n\n"
      "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n%s",
      image_text);
  Rows rows = new_rows(&manifest);
  FOR_EACH (entry, unit->program->entry_points) add_entry_point(&manifest, &rows, entry);
  const char *entry_points = finish_rows(&manifest, &rows, "HybEntryPoint", "entry_points");
  const char *statics = list_fields(&manifest, record_of_statics(unit));
  const char *targets = list_delegate_targets(&manifest);
  const char *faults = list_faults(&manifest);
  const char *constant_arrays = list_constant_arrays(&manifest);
  const char *types = list_types(&manifest); /* last, since all the others add to them */
  const char *assemblies = list_assemblies(&manifest);
  const char *definitions = list_definitions(&manifest);
  text_print(&manifest.text,
             "\nextern const HybManifest hybridizer_manifest __attribute__((visibility(\"default\")));\n"
             "const HybManifest hybridizer_manifest = {\n    %d, \"%s\", HYB_ARCHITECTURES, HYB_IMAGE,\n    %s,\n    "
             "%s,\n    %s,\n    %d, %s,\n    %s,\n    %s,\n    %s,\n    %s,\n    %s,\n};\n\n"
             "#ifdef __cplusplus\n}\n#endif\n",
             HYB_MANIFEST_VERSION, unit->program->universe->flavor, assemblies, types, entry_points,
             record_of_statics(unit)->size, statics, targets, faults,
             describe_trace(unit->arena, &unit->program->options.trace), definitions, constant_arrays);
  return manifest.text;
}
