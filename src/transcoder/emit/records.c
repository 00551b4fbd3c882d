#include "emit/records.h"

#include "analysis/field_runs.h"
#include "emit/gang_types.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <limits.h>

enum { HEADER_SIZE = 4, BOXED_VALUE_OFFSET = 8, OBJECT_ALIGNMENT = 8 };

static const char *const scalar_names[] = {
    [TYPE_VOID] = "void",       [TYPE_BOOL] = "bool",     [TYPE_CHAR] = "char16_t",   [TYPE_INT8] = "int8_t",
    [TYPE_UINT8] = "uint8_t",   [TYPE_INT16] = "int16_t", [TYPE_UINT16] = "uint16_t", [TYPE_INT32] = "int32_t",
    [TYPE_UINT32] = "uint32_t", [TYPE_INT64] = "int64_t", [TYPE_UINT64] = "uint64_t", [TYPE_FLOAT32] = "float",
    [TYPE_FLOAT64] = "double"};

static bool has_record(const Type *type) {
  return type->kind == TYPE_STRUCT || (type->kind == TYPE_CLASS && !type_same_storage(type, type->universe->object));
}

static const char *record_name(Unit *unit, Type *type) {
  void **name = unit_memo(unit, MEMO_TYPE_NAME, type);
  if (*name) return *name;
  const char *wanted = type == type->universe->string ? "String" : unit_type_stem(unit, type);
  if (type_is_box(type)) wanted = text_format(unit->arena, "Boxed %s", wanted);
  LIST_PUSH(unit->arena, unit->named_types, type);
  return *name = (void *)names_global(&unit->names, wanted);
}

const char *cpp_type(Unit *unit, Type *type) {
  if (type_is_for_gangs(type)) return gang_type_name(unit, type);
  if (type_is_bool_byte(type)) return "hyb::Bool";
  if ((int)type->kind < COUNT_OF(scalar_names)) return scalar_names[type->kind];
  if (type_is_address(type)) return text_format(unit->arena, "%s*", cpp_type(unit, type->element));
  if (type->kind == TYPE_DELEGATE) return "hyb::Delegate";
  if (type->kind == TYPE_ARRAY && type->rank > 1)
    return text_format(unit->arena, "hyb::Array<%s, %d>", cpp_type(unit, type->element), type->rank);
  if (type->kind == TYPE_ARRAY) return text_format(unit->arena, "hyb::Array<%s>", cpp_type(unit, type->element));
  if (!has_record(type)) return "hyb::Object*";
  return text_format(unit->arena, "%s%s", record_name(unit, type), type->kind == TYPE_CLASS ? "*" : "");
}

static void add_member(Unit *unit, Record *record, Map *scope, Field *field, int offset) {
  void **name = unit_memo(unit, MEMO_MEMBER, field);
  cpp_type(unit, field->type); /* a member must not hide its own type */
  if (!*name) *name = (void *)names_local(&unit->names, scope, source_name(unit->arena, field->name));
  *map_place_text(unit->arena, scope, *name) = scope;
  LIST_PUSH(unit->arena, record->members, ((Member){field, *name, offset}));
  if (offset + type_layout(field->type)->size > record->size) record->size = offset + type_layout(field->type)->size;
}

static void append_member(Unit *unit, Record *record, Map *scope, Field *field) {
  add_member(unit, record, scope, field, align_up(record->size, type_layout(field->type)->access_alignment));
}

/* The gaps within a run are .NET's only if it starts where its widest field could. */
static int run_alignment(FieldList fields, const Field *first) {
  int alignment = 1;
  FOR_EACH (field, fields) {
    int own = type_layout(field->type)->access_alignment;
    if (field_place(field) == first && own > alignment) alignment = own;
  }
  return alignment;
}

static void add_object_fields(Unit *unit, Record *record, Map *scope, Type *type) {
  if (type_base(type)) add_object_fields(unit, record, scope, type_base(type));
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields) {
    if (field_starts_run(field)) record->size = align_up(record->size, run_alignment(fields, field));
    if (type_is_box(type))
      add_member(unit, record, scope, field, BOXED_VALUE_OFFSET);
    else if (program_uses_field(unit->program, field) || type == type->universe->string)
      append_member(unit, record, scope, field);
  }
}

static void add_struct_fields(Unit *unit, Record *record, Map *scope, Type *type) {
  int size = type_layout(type)->size;
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields) {
    add_member(unit, record, scope, field, field->offset);
    for (Member *member = &LIST_LAST(record->members);
         member > record->members.items && member[-1].offset > member->offset; member--) {
      Member moved = *member;
      *member = member[-1];
      member[-1] = moved;
    }
  }
  record->size = size;
}

/* Returns null if the record is known already. */
static Record *start_record(Unit *unit, void **place) {
  return *place ? NULL : (*place = NEW(unit->arena, Record));
}

/* Without a name yet, since only a record that has been named is defined. */
static Record *lay_out(Unit *unit, Type *type) {
  void **place = unit_memo(unit, MEMO_RECORD, type);
  Record *record = start_record(unit, place);
  if (!record) return *place;
  if (type->kind == TYPE_STRUCT) {
    add_struct_fields(unit, record, &(Map){0}, type);
  } else {
    record->size = HEADER_SIZE;
    Map scope = {0};
    add_object_fields(unit, record, &scope, type);
    Field *origin = map_get_pair(&unit->program->origin_fields, type, NULL);
    if (origin) append_member(unit, record, &scope, origin);
    record->origin_offset = origin ? LIST_LAST(record->members).offset : 0;
    record->size = align_up(record->size, OBJECT_ALIGNMENT);
  }
  return record;
}

const Record *record_of(Unit *unit, Type *type) {
  const char *name = has_record(type) ? record_name(unit, type) : "hyb::Object";
  Record *record = lay_out(unit, type);
  record->name = name;
  return record;
}

const Record *record_of_statics(Unit *unit) {
  void **place = unit_memo(unit, MEMO_RECORD, NULL);
  Record *record = start_record(unit, place);
  if (!record) return *place;
  record->name = "Statics";
  Map scope = {0};
  FOR_EACH (field, unit->program->statics) append_member(unit, record, &scope, field);
  record->size = align_up(record->size, OBJECT_ALIGNMENT);
  return record;
}

const Record *record_of_arguments(Unit *unit, const EntryPoint *entry) {
  void **place = unit_memo(unit, MEMO_ARGUMENTS, entry);
  Record *record = start_record(unit, place);
  if (!record) return *place;
  record->name = names_with_suffix(&unit->names, entry_point_name(entry), "arguments");
  Map scope = {0};
  int alignment = 1;
  FOR_EACH (parameter, entry->function->parameters) {
    Field *field = NEW(unit->arena, Field);
    *field = (Field){.name = parameter->text, .type = parameter->type};
    append_member(unit, record, &scope, field);
    if (type_layout(field->type)->access_alignment > alignment) alignment = type_layout(field->type)->access_alignment;
  }
  record->size = align_up(record->size ? record->size : 1, alignment);
  return record;
}

const char *record_member_name(Unit *unit, Field *field) {
  if (field->flags & MEMBER_FLAG_STATIC)
    record_of_statics(unit);
  else
    lay_out(unit, field->owner);
  return *unit_memo(unit, MEMO_MEMBER, field);
}

static const char *declaration_of(Unit *unit, const Member *member, int repeat) {
  const char *bounds = repeat ? text_format(unit->arena, "[%d]", repeat) : "";
  return text_format(unit->arena, "%s %s%s;", cpp_type(unit, member->field->type), member->name, bounds);
}

/* Padding is spelt out where C++ would not put it by itself. Its names cannot come from C#. */
static void add_padding(Text *text, int from, int to, int alignment, bool fills_gaps) {
  if (align_up(from, alignment) < to) {
    text_print(text, "  uint8_t padding_%d_[%d];\n", from, to - from);
    return;
  }
  while (fills_gaps && from < to) {
    int size = from & -from; /* its lowest set bit: the widest integer that is aligned there */
    text_print(text, "  uint%d_t padding_%d_;\n", CHAR_BIT * size, from);
    from += size;
  }
}

/* nvcc 13.0 can crash for sm_100 and later where it copies a struct that has a gap. Other records have no layout. */
static bool has_gaps_filled(const Unit *unit, const Layout *layout) {
  return layout->size && unit->program->target.has_nvcc_faults;
}

static int define_members(Unit *unit, Text *text, const Record *record, const Layout *layout, int end) {
  FOR_EACH (member, record->members) {
    const Layout *inner = type_layout(member.field->type);
    add_padding(text, end, member.offset, layout->is_packed ? 1 : inner->access_alignment,
                has_gaps_filled(unit, layout));
    text_print(text, "  %s\n", declaration_of(unit, &member, layout->repeat));
    end = member.offset + inner->size * (layout->repeat ? layout->repeat : 1);
  }
  return end;
}

static void define_overlay(Unit *unit, Text *text, const Record *record) {
  text_print(text, "  union {\n    uint8_t padding_all_[%d];\n", record->size);
  FOR_EACH (member, record->members) {
    if (member.offset)
      text_print(text, "    struct { uint8_t padding_%d_[%d]; %s };\n", member_index, member.offset,
                 declaration_of(unit, &member, 0));
    else
      text_print(text, "    %s\n", declaration_of(unit, &member, 0));
  }
  text_add(text, "  };\n");
}

static void define_struct(Unit *unit, Text *text, const Record *record, const Layout *layout) {
  bool is_packed = layout->is_packed || layout->is_explicit;
  if (is_packed)
    text_print(text, "#pragma pack(push, 1)\nstruct alignas(%d) %s {\n", layout->access_alignment, record->name);
  else
    text_print(text, "struct %s {\n", record->name);
  if (layout->is_explicit)
    define_overlay(unit, text, record);
  else
    add_padding(text, define_members(unit, text, record, layout, 0), record->size, layout->access_alignment,
                has_gaps_filled(unit, layout));
  text_print(text, "};\n%sstatic_assert(sizeof(%s) == %d);\n\n", is_packed ? "#pragma pack(pop)\n" : "", record->name,
             record->size);
}

/* With only its fields, the compiler would keep it in several registers. */
static void define_vector(Unit *unit, Text *text, const Record *record) {
  text_print(text, "struct %s {\n  union {\n    hyb::vectors::Register%d whole_register_;\n    struct {", record->name,
             record->size);
  FOR_EACH (member, record->members) text_print(text, " %s", declaration_of(unit, &member, 0));
  text_add(text, " };\n  };\n};\n\n");
}

void record_define(Unit *unit, Text *text, const Record *record) {
  text_print(text, "struct %s {\n", record->name);
  define_members(unit, text, record, &(Layout){0}, 0);
  text_add(text, "};\n\n");
}

static void declare_ahead(Unit *unit, Text *text, Type *type) {
  while (type->kind == TYPE_ARRAY || type_is_address(type)) type = type->element;
  if (!has_record(type) || *unit_memo(unit, MEMO_DECLARED, type)) return;
  *unit_memo(unit, MEMO_DECLARED, type) = type;
  text_print(text, "struct %s;\n", record_name(unit, type));
}

static void define_type(Unit *unit, Text *text, Type *type) {
  void **defined = unit_memo(unit, MEMO_DEFINED, type);
  if (*defined) return;
  *defined = type;
  const Record *record = record_of(unit, type);
  FOR_EACH (member, record->members)
    if (member.field->type->kind == TYPE_STRUCT) define_type(unit, text, member.field->type);
  *unit_memo(unit, MEMO_DECLARED, type) = type;
  FOR_EACH (member, record->members) declare_ahead(unit, text, member.field->type);
  if (unit->has_vectors && type_vector_element(type)) {
    define_vector(unit, text, record);
    return;
  }
  if (type->kind == TYPE_STRUCT) {
    define_struct(unit, text, record, type_layout(type));
    return;
  }
  text_print(text, "struct %s {\n  int32_t type_id;\n", record->name);
  define_members(unit, text, record, &(Layout){0}, HEADER_SIZE);
  text_add(text, "};\n\n");
}

void records_define_all(Unit *unit, Text *text) {
  FOR_EACH (type, unit->named_types) define_type(unit, text, type);
}
