/* manifest.c: fills in the manifest of a satellite; hybridizer/manifest_records.h explains each field. */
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

/* Past this, comparing a kernel's methods is quicker than reading the file. */
enum { MOST_SUMMED_BYTES = 32 << 20 };

typedef struct {
  Unit *unit;
  Map statics;    /* from a field to its place in the program's list */
  Map assemblies; /* from an assembly to its row */
  Definitions definitions;
} Manifest;

typedef LIST(HybField) FieldRows;
typedef LIST(HybSizeStep) StepRows;
typedef LIST(HybWrite) WriteRows;
typedef LIST(HybAssembly) AssemblyRows;
typedef LIST(int32_t) IndexRows;

/* Points a list of the manifest, which is a count and a pointer, at a LIST. */
#define SET_LIST(count_field, items_field, list)                                                                       \
  do {                                                                                                                 \
    __typeof__(list) assigned = (list);                                                                                \
    (count_field) = assigned.count;                                                                                    \
    (items_field) = assigned.items;                                                                                    \
  } while (0)

static int static_number(const Manifest *manifest, const Field *field) {
  return (int)((Field **)map_get_pair(&manifest->statics, field, NULL) - manifest->unit->program->statics.items);
}

static FieldRows list_fields(Unit *unit, const Record *record) {
  FieldRows rows = {0};
  FOR_EACH (member, record->members) {
    if (record->origin_offset && member.offset == record->origin_offset) continue;
    Field *field = member.field;
    bool is_part_of_value = field->owner->kind == TYPE_STRUCT && !(field->flags & MEMBER_FLAG_STATIC);
    HybField row = {.name = field->name, .offset = member.offset};
    row.declaring_type = unit_type_id(unit, field->owner);
    row.type = unit_type_id(unit, field->type);
    row.written = is_part_of_value || map_get_pair(&unit->program->written_fields, field_place(field), NULL);
    LIST_PUSH(unit->arena, rows, row);
  }
  return rows;
}

static HybTypeKind kind_of(const Type *type) {
  switch (type->kind) {
  case TYPE_STRUCT: return HYB_TYPE_STRUCT;
  case TYPE_ARRAY: return HYB_TYPE_ARRAY;
  case TYPE_DELEGATE: return HYB_TYPE_DELEGATE;
  case TYPE_REFERENCE: return HYB_TYPE_REFERENCE;
  case TYPE_VOID:
  case TYPE_POINTER: return HYB_TYPE_SCALAR;
  default:
    if (type == type->universe->string) return HYB_TYPE_STRING;
    return type_is_scalar(type) ? HYB_TYPE_SCALAR : HYB_TYPE_CLASS;
  }
}

static HybType describe_type(Unit *unit, Type *type, bool comes_from_host) {
  HybType row = {.name = type_qualified_name(type), .kind = (int32_t)kind_of(type)};
  const Layout *layout = type_layout(type);
  const Record *record = type->kind == TYPE_STRUCT || (type->kind == TYPE_CLASS && type != type->universe->string)
                             ? record_of(unit, type)
                             : NULL;
  Type *element = type->kind == TYPE_ARRAY || type->kind == TYPE_REFERENCE ? type->element : type_boxed_reference(type);
  row.size = record ? record->size : layout->size;
  row.element = element ? unit_type_id(unit, element) : HYB_NO_TYPE;
  row.rank = type->kind == TYPE_ARRAY ? type->rank : layout->is_inline_array ? layout->repeat : 0;
  if (!record) return row;

  bool lists_fields =
      !element && type->assembly != type->universe->kernel_library && (type->kind == TYPE_STRUCT || comes_from_host);
  bool is_for_kernels_only = type->kind == TYPE_CLASS && !element && !lists_fields;
  if (is_for_kernels_only) row.size = 0;
  Returning returning = returning_of(unit->program, type);
  row.returns = (int32_t)returning.way;
  row.holder = returning.holder;
  row.property = returning.property;
  row.origin_offset = record->origin_offset;
  if (lists_fields || returning.way == HYB_RETURN_COPY || returning.way == HYB_RETURN_HASHED)
    SET_LIST(row.field_count, row.fields, list_fields(unit, record));
  return row;
}

static void add_types(Unit *unit, HybManifest *result) {
  Map from_host = {0};
  FOR_EACH (type, unit->program->host_types) {
    map_add_pair(unit->arena, &from_host, type, NULL);
    unit_type_id(unit, type);
  }
  LIST(HybType) rows = {0};
  LIST_PUSH(unit->arena, rows, (HybType){0}); /* HYB_NO_TYPE */
  FOR_EACH (type, unit->types)
    LIST_PUSH(unit->arena, rows, describe_type(unit, type, map_get_pair(&from_host, type, NULL) != NULL));
  SET_LIST(result->type_count, result->types, rows);
}

static HybMethod describe_method(Manifest *manifest, const Method *method, const Sources *sources) {
  Unit *unit = manifest->unit;
  HybMethod row = {.name = method->name, .signature = spell_signature(method->owner->assembly, method->token)};
  if (sources) SET_LIST(row.source_count, row.sources, definitions_add(&manifest->definitions, sources));
  IndexRows arguments = {0};
  FOR_EACH (argument, method->arguments) LIST_PUSH(unit->arena, arguments, unit_type_id(unit, argument));
  SET_LIST(row.type_argument_count, row.type_arguments, arguments);
  row.declaring_type = unit_type_id(unit, method->owner);
  return row;
}

static StepRows list_steps(Arena *arena, SizeSteps steps, const Record *arguments) {
  StepRows rows = {0};
  FOR_EACH (item, steps) {
    HybSizeStep step = item.step;
    if (step.operation == HYB_SIZE_ARGUMENT || step.operation == HYB_SIZE_COUNT)
      step.operand = arguments->members.items[step.operand].offset + item.part_offset;
    LIST_PUSH(arena, rows, step);
  }
  return rows;
}

static WriteRows list_writes(Unit *unit, HostWrites writes) {
  WriteRows rows = {0};
  FOR_EACH (write, writes) {
    HybWrite row = {.root = write.root,
                    .field = write.field ? write.field->name : NULL,
                    .element = write.element ? unit_type_id(unit, write.element) : HYB_NO_TYPE,
                    .position = unit_position(unit, write.position)};
    LIST_PUSH(unit->arena, rows, row);
  }
  return rows;
}

/* -1 if tuning has left no use of it. */
static int offset_of(Unit *unit, Field *field, bool is_static) {
  const Record *record = is_static ? record_of_statics(unit) : record_of(unit, field->owner);
  FOR_EACH (member, record->members)
    if (member.field == field) return member.offset;
  return -1;
}

static HybArrayAccesses describe_accesses(Unit *unit, const EntryPoint *entry) {
  LIST(HybFormula) formulas = {0};
  LIST(HybArrayAccess) accesses = {0};
  FOR_EACH (formula, entry->formulas) {
    if (formula.operation == HYB_FORMULA_FIELD)
      formula.right = offset_of(unit, entry->formula_fields.items[formula.right], formula.left < 0);
    LIST_PUSH(unit->arena, formulas, formula);
  }
  FOR_EACH (listed, entry->array_accesses) LIST_PUSH(unit->arena, accesses, listed.access);
  return (HybArrayAccesses){formulas.count, formulas.items, accesses.count, accesses.items};
}

static FieldRows list_path(Unit *unit, FieldList path) {
  FieldRows rows = {0};
  FOR_EACH (field, path) {
    HybField row = {.name = field->name, .declaring_type = unit_type_id(unit, field->owner)};
    row.type = unit_type_id(unit, field->type);
    LIST_PUSH(unit->arena, rows, row);
  }
  return rows;
}

/* A method may have several inline kernels, which their lines tell apart. */
static const char *name_of(Arena *arena, const EntryPoint *entry) {
  if (!entry->inline_kind) return text_format(arena, "%s.%s", entry->method->owner->full_name, entry->method->name);
  const Position *position = entry->function->position;
  return position && position->line ? text_format(arena, "%s:%d", entry_point_name(entry), position->line)
                                    : entry_point_name(entry);
}

static void add_parameters(Unit *unit, const EntryPoint *entry, HybEntryPoint *row) {
  const Record *arguments = record_of_arguments(unit, entry);
  LIST(HybParameter) parameters = {0};
  FOR_EACH (member, arguments->members) {
    HybParameter parameter = {.name = member.field->name,
                              .type = unit_type_id(unit, member.field->type),
                              .offset = member.offset,
                              .access = entry->access[member_index]};
    if (entry->inline_kind)
      SET_LIST(parameter.path_count, parameter.path, list_path(unit, entry->paths.items[member_index]));
    LIST_PUSH(unit->arena, parameters, parameter);
  }
  row->arguments_size = arguments->size;
  SET_LIST(row->parameter_count, row->parameters, parameters);
  SET_LIST(row->shared_step_count, row->shared_steps, list_steps(unit->arena, entry->shared_steps, arguments));
  SET_LIST(row->loop.step_count, row->loop.steps, list_steps(unit->arena, entry->loop_steps, arguments));
}

/* What numbers a type or a position gets a statement of its own, since C leaves the order in an initialiser open. */
static HybEntryPoint describe_entry_point(Manifest *manifest, const EntryPoint *entry) {
  Unit *unit = manifest->unit;
  HybEntryPoint row = {.name = name_of(unit->arena, entry),
                       .symbol = emit_symbol(unit, entry),
                       .given_name = emit_given_name(entry),
                       .mode = (int32_t)entry->mode,
                       .needs = entry->needs,
                       .traits = entry->traits,
                       .loop.width = entry->loop_width,
                       .block_variant = entry->block_variant,
                       .slots = definitions_slots(unit->arena, &entry->sources),
                       .uses = entry->uses,
                       .is_inline = entry->inline_kind != NULL,
                       .has_result = entry->has_result};
  add_parameters(unit, entry, &row);
  row.method = describe_method(manifest, entry->method, &entry->sources);
  row.accesses = describe_accesses(unit, entry);
  SET_LIST(row.write_count, row.writes, list_writes(unit, entry->writes));
  SET_LIST(row.poll_count, row.polls, list_writes(unit, entry->polls));
  row.position = unit_position(unit, entry->function->position);
  if (entry->join_position) row.join_position = unit_position(unit, entry->join_position);

  LIST(HybStaticUse) statics = {0};
  FOR_EACH (use, entry->statics)
    LIST_PUSH(unit->arena, statics, ((HybStaticUse){static_number(manifest, use.field), use.access}));
  SET_LIST(row.static_count, row.statics, statics);
  IndexRows targets = {0};
  FOR_EACH (target, entry->sources.host_targets) LIST_PUSH(unit->arena, targets, unit_delegate_id(unit, target) - 1);
  SET_LIST(row.host_target_count, row.host_targets, targets);
  return row;
}

static void add_entry_points(Manifest *manifest, HybManifest *result) {
  LIST(HybEntryPoint) rows = {0};
  FOR_EACH (entry, manifest->unit->program->entry_points)
    LIST_PUSH(manifest->unit->arena, rows, describe_entry_point(manifest, entry));
  SET_LIST(result->entry_point_count, result->entry_points, rows);
}

static void add_assembly(Manifest *manifest, AssemblyRows *rows, const Assembly *assembly) {
  const Program *program = manifest->unit->program;
  const InputFile *file = &assembly->image.file;
  bool is_summed = !assembly->is_library && file->size <= MOST_SUMMED_BYTES;
  int *number = *map_place_pair(program->arena, &manifest->assemblies, assembly, NULL) = NEW(program->arena, int);
  *number = rows->count;
  HybAssembly row = {.name = assembly->name,
                     .mvid = metadata_guid(program->arena, assembly->metadata, TOKEN(TABLE_MODULE, 1), MODULE_MVID),
                     .version = version_text(program->arena, versions_of(&assembly->image).assembly),
                     .checksum = is_summed ? checksum_of(file->bytes, file->size) : 0,
                     .needs_same_build = definitions_need_same_build(program, assembly),
                     .is_library = assembly->is_library && assembly != program->assembly};
  LIST_PUSH(program->arena, *rows, row);
}

static void add_assemblies(Manifest *manifest, HybManifest *result) {
  const Program *program = manifest->unit->program;
  const Universe *universe = program->universe;
  AssemblyRows rows = {0};
  add_assembly(manifest, &rows, program->assembly);
  FOR_EACH (assembly, universe->assemblies)
    if (!assembly->is_library && assembly != program->assembly) add_assembly(manifest, &rows, assembly);
  FOR_EACH (assembly, universe->assemblies)
    if (assembly->is_library && assembly != universe->kernel_library) add_assembly(manifest, &rows, assembly);
  SET_LIST(result->assembly_count, result->assemblies, rows);
}

static void add_definitions(Manifest *manifest, HybManifest *result) {
  LIST(HybDefinition) rows = {0};
  FOR_EACH (definition, manifest->definitions.items) {
    const Method *method = definition.method;
    HybDefinition row = {.name = method ? method_display_name(method) : type_display_name(definition.type),
                         .type = type_qualified_name(definition.type),
                         .method = method ? method->name : NULL,
                         .signature = definition.signature,
                         .fingerprint = definition.fingerprint,
                         .assembly = *(int *)map_get_pair(&manifest->assemblies, definition.type->assembly, NULL)};
    LIST_PUSH(manifest->unit->arena, rows, row);
  }
  SET_LIST(result->definition_count, result->definitions, rows);
  SET_LIST(result->static_member_count, result->static_members, manifest->definitions.static_members);
}

static void add_delegate_targets(Manifest *manifest, HybManifest *result) {
  Unit *unit = manifest->unit;
  LIST(HybMethod) rows = {0};
  FOR_EACH (target, unit->program->delegate_targets) unit_delegate_id(unit, target.function);
  FOR_EACH (target, unit->delegate_targets) {
    bool is_virtual = target->kind == FUNCTION_VIRTUAL;
    bool exists_on_host = (target->kind == FUNCTION_METHOD || is_virtual) && target->part == PART_WHOLE &&
                          target->method->owner->assembly != unit->program->universe->kernel_library;
    bool is_list = target->kind == FUNCTION_INVOKE_ALL;
    HybMethod row = {0};
    if (exists_on_host || is_list) {
      Method *method = is_list ? type_find_method(target->parameters.items[0]->type, "InvokeAll", 0) : target->method;
      row = describe_method(manifest, method, map_get_pair(&unit->program->target_sources, target, NULL));
      row.chooses_override = is_virtual;
    }
    LIST_PUSH(unit->arena, rows, row);
  }
  SET_LIST(result->delegate_target_count, result->delegate_targets, rows);
}

static void add_faults(Unit *unit, HybManifest *result) {
  LIST(HybPosition) positions = {0};
  FOR_EACH (at, unit->positions)
    LIST_PUSH(unit->arena, positions, ((HybPosition){at->line ? at->file : "", at->method, at->line, at->column}));
  SET_LIST(result->position_count, result->positions, positions);
  SET_LIST(result->exception_count, result->exceptions, unit->exceptions);
}

static void add_statics(Manifest *manifest, HybManifest *result) {
  Unit *unit = manifest->unit;
  result->statics_size = record_of_statics(unit)->size;
  SET_LIST(result->static_count, result->statics, list_fields(unit, record_of_statics(unit)));
  LIST(HybConstantArray) copies = {0};
  FOR_EACH (copy, unit->constant_arrays)
    LIST_PUSH(unit->arena, copies, ((HybConstantArray){static_number(manifest, copy.field), copy.offset, copy.size}));
  SET_LIST(result->constant_array_count, result->constant_arrays, copies);
}

const HybManifest *emit_manifest(Unit *unit) {
  const Program *program = unit->program;
  Manifest manifest = {.unit = unit, .definitions.arena = unit->arena};
  FOR_EACH (field, program->statics)
    *map_place_pair(unit->arena, &manifest.statics, field, NULL) = (void *)&program->statics.items[field_index];
  const TraceOptions *trace = &program->options.trace;
  HybManifest *result = NEW(unit->arena, HybManifest);
  result->flavor = program->universe->flavor;
  result->trace = (HybTrace){trace->level, trace->mask, trace->block, trace->first_id, trace->last_id};
  add_entry_points(&manifest, result);
  add_statics(&manifest, result);
  add_delegate_targets(&manifest, result);
  add_faults(unit, result);
  add_types(unit, result); /* after the others, since all of them add types */
  add_assemblies(&manifest, result);
  add_definitions(&manifest, result);
  return result;
}
