#include "emit/unit.h"

#include "emit/emit.h"
#include "emit/vectors.h"
#include "ir/host_statics.h"
#include "types/attributes.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

enum { BYTES_PER_LINE = 24 };

void **unit_memo(Unit *unit, int kind, const void *key) {
  const uintptr_t both[] = {(uintptr_t)kind, (uintptr_t)key};
  return map_place(unit->arena, &unit->known, both, sizeof both);
}

/* Returns the number remembered in `place`, which is `next` if there was none. */
static int number_in(Unit *unit, void **place, int next) {
  if (!*place) *(int *)(*place = NEW(unit->arena, int)) = next;
  return *(int *)*place;
}

const char *unit_function_name(Unit *unit, const Function *function) {
  void **name = unit_memo(unit, MEMO_FUNCTION, function);
  const char *suffix = function->kind == FUNCTION_VIRTUAL ? " virtual" : "";
  if (!*name) *name = (void *)names_global(&unit->names, text_format(unit->arena, "%s%s", function->name, suffix));
  return *name;
}

int unit_type_id(Unit *unit, Type *type) {
  if (type_is_box(type)) type = type->element;
  if (type->kind == TYPE_BOOL) type = type->universe->elements[ELEMENT_BOOL];
  int id = number_in(unit, unit_memo(unit, MEMO_TYPE_ID, type), unit->types.count + 1);
  if (id > unit->types.count) LIST_PUSH(unit->arena, unit->types, type);
  return id;
}

int unit_delegate_id(Unit *unit, Function *target) {
  int id = number_in(unit, unit_memo(unit, MEMO_DELEGATE, target), unit->delegate_targets.count + 1);
  if (id > unit->delegate_targets.count) LIST_PUSH(unit->arena, unit->delegate_targets, target);
  return id;
}

int unit_shared_field_id(Unit *unit, const Field *field) {
  int id = number_in(unit, unit_memo(unit, MEMO_SHARED_FIELD, field), unit->shared_field_count);
  unit->shared_field_count += id == unit->shared_field_count;
  return id;
}

int unit_stage_number(Unit *unit, const Instruction *loop) {
  if (!(loop->flags & FLAG_DISTRIBUTED) || loop->flags & FLAG_VECTORISED ||
      loop->block->function->entry->mode != HYB_MODE_STAGED)
    return 0;
  int id = number_in(unit, unit_memo(unit, MEMO_STAGE, loop), unit->stage_count);
  unit->stage_count += id == unit->stage_count;
  return id + 1;
}

int unit_position(Unit *unit, const Position *position) {
  int index = number_in(unit, unit_memo(unit, MEMO_POSITION, position), unit->positions.count);
  if (index == unit->positions.count) LIST_PUSH(unit->arena, unit->positions, position);
  return index;
}

int unit_exception(Unit *unit, const Instruction *throw) {
  HybException row = {
      .type = unit_type_id(unit, throw->subject), .message = throw->text, .result = (int32_t) throw->integer};
  if (throw->field) {
    row.field = throw->field->name;
    row.value = text_from_utf16(unit->arena, throw->characters->at, cursor_left(throw->characters) / 2);
  }
  const char *key =
      text_format(unit->arena, "exception %d %d %s %zu %s%s", row.type, row.result, row.field ? row.field : "",
                  row.value ? strlen(row.value) : 0, row.value ? row.value : "", row.message ? row.message : "");
  int index = number_in(unit, map_place_text(unit->arena, &unit->known, key), unit->exceptions.count);
  if (index == unit->exceptions.count) LIST_PUSH(unit->arena, unit->exceptions, row);
  return index;
}

static void include_headers(Unit *unit, const Type *type, const char *attribute) {
  AttributeList includes = attributes_find(type->assembly, type->token, attribute);
  for (int i = 0; i < includes.count; i++) {
    const Attribute *include = attributes_for_flavor(type->universe, (AttributeList){&includes.items[i], 1, 1});
    const char *file = include ? attribute_text(include, 0, NULL) : NULL;
    if (!file) continue;
    const char *key = text_format(unit->arena, "include %s", file);
    if (number_in(unit, map_place_text(unit->arena, &unit->known, key), unit->includes.count) == unit->includes.count)
      LIST_PUSH(unit->arena, unit->includes, file);
  }
}

static void include_headers_of(Unit *unit, const Type *type) {
  include_headers(unit, type, OUR_ATTRIBUTE("IntrinsicInclude"));
  include_headers(unit, type,
                  unit->is_cuda ? OUR_ATTRIBUTE("IntrinsicIncludeCUDA") : OUR_ATTRIBUTE("IntrinsicIncludeOMP"));
}

const char *unit_native_type(const Unit *unit, const Type *type) {
  if (!type->token) return NULL;
  const Attribute *mark = attributes_for_flavor(
      unit->program->universe, attributes_find(type->assembly, type->token, OUR_ATTRIBUTE("IntrinsicType")));
  return mark ? attribute_text(mark, 0, "Name") : NULL;
}

/* Our own names must not hide those that a user's native call needs. */
static void prepare_for_native(Unit *unit, const Instruction *native) {
  names_reserve(&unit->names, native->text);
  include_headers_of(unit, native->subject);
  FOR_EACH (operand, native->operands) {
    Type *type = operand->type->element ? operand->type->element : operand->type;
    const char *name = unit_native_type(unit, type);
    if (name) names_reserve(&unit->names, name);
    if (name) include_headers_of(unit, type);
  }
}

const char *emit_given_name(const EntryPoint *entry) {
  if (entry->inline_kind) return NULL;
  AttributeList marks = attributes_of_method(entry->method, OUR_ATTRIBUTE("EntryPoint"));
  const char *name = attribute_text(marks.items, 0, "Name");
  return name && *name ? name : NULL;
}

/* The method's name, with its namespace, class and type arguments. */
static const char *full_name_of(Arena *arena, const EntryPoint *entry) {
  const char *owner = entry->method->owner->full_name, *namespace_end = strrchr(owner, '.');
  return text_format(arena, "%.*s %s", namespace_end ? (int)(namespace_end - owner) : 0, owner,
                     entry_point_name(entry));
}

const char *emit_symbol(Unit *unit, const EntryPoint *entry) {
  void **symbol = unit_memo(unit, MEMO_SYMBOL, entry);
  if (*symbol) return *symbol;
  const char *stem = emit_given_name(entry);
  if (!stem) stem = full_name_of(unit->arena, entry);
  return *symbol = (void *)names_with_suffix(&unit->names, stem, entry->is_block_variant ? "blocks_kernel" : "kernel");
}

void unit_start(Unit *unit, Program *program) {
  Arena *arena = program->arena;
  *unit = (Unit){.program = program, .arena = arena, .constants.arena = arena, .data.arena = arena};
  unit->is_cuda = program->target.is_gpu;
  names_start(&unit->names, arena);
  /* By this name the host finds the method behind a function pointer. */
  FOR_EACH (field, program->statics) {
    Function *target = host_static_target(program, field);
    if (target) field->name = text_format(arena, ".method%d", unit_delegate_id(unit, target));
  }
  FOR_EACH (entry, program->entry_points) include_headers_of(unit, entry->method->owner);
  FOR_EACH (foreign, program->foreign_calls) {
    prepare_for_native(unit, foreign.call);
    if (!foreign.caller->is_library) include_headers_of(unit, foreign.caller->subject);
  }
  if (program->is_vectorised) {
    names_reserve(&unit->names, "simd");
    LIST_PUSH(arena, unit->includes, "<hybridizer/simd/simd.h>");
  }
  vectors_include(unit);
  /* Kernels choose their names first, since the other names differ between flavors. */
  FOR_EACH (entry, program->entry_points) emit_symbol(unit, entry);
}

static const char *define_constant(Unit *unit, void **place, const char *prefix, const char *name, int value) {
  if (*place) return *place;
  *place = (void *)names_global(&unit->names, text_format(unit->arena, "%s %s", prefix, name));
  text_print(&unit->constants, "constexpr int32_t %s = %d;\n", (const char *)*place, value);
  return *place;
}

const char *unit_type_stem(Unit *unit, const Type *type) {
  const char *name = type_display_name(type), *generated = strstr(name, ".<>c");
  return generated ? text_format(unit->arena, "%.*s closure", (int)(generated - name), name) : name;
}

const char *unit_type_constant(Unit *unit, Type *type) {
  if (type_is_box(type)) type = type->element;
  const char *name =
      text_format(unit->arena, "%s%s", unit_type_stem(unit, type), type->kind == TYPE_ARRAY ? " array" : "");
  return define_constant(unit, unit_memo(unit, MEMO_TYPE_CONSTANT, type), "type", name, unit_type_id(unit, type));
}

const char *unit_method_constant(Unit *unit, Function *target) {
  return define_constant(unit, unit_memo(unit, MEMO_METHOD_CONSTANT, target), "method", target->name,
                         unit_delegate_id(unit, target));
}

static const char *data_qualifiers(const Unit *unit) {
  return unit->is_cuda ? "static __device__ const" : "static const";
}

static void define_bytes(Unit *unit, const char *name, Cursor bytes) {
  text_print(&unit->data, "alignas(16) %s uint8_t %s[] = {", data_qualifiers(unit), name);
  for (const uint8_t *at = bytes.at; at < bytes.end; at++)
    text_print(&unit->data, "%s%d,", (at - bytes.at) % BYTES_PER_LINE ? " " : "\n    ", *at);
  text_add(&unit->data, "\n};\n");
}

static void define_string(Unit *unit, const char *name, Type *type, Cursor units) {
  size_t length = cursor_left(&units) / 2;
  text_print(&unit->data, "%s hyb::Literal<%zu> %s = {%s, %zu, u\"", data_qualifiers(unit), length + 1, name,
             unit_type_constant(unit, type), length);
  while (cursor_left(&units)) {
    uint32_t code = cursor_16(&units);
    bool is_plain = code >= ' ' && code < 0x7F && !strchr("\"\\?", (int)code);
    /* A hexadecimal escape has no fixed length, so the literal is closed after it. */
    text_print(&unit->data, is_plain ? "%c" : code < 0x100 ? "\\%03o" : "\\x%04X\" u\"", code);
  }
  text_add(&unit->data, "\"};\n");
}

const char *unit_data(Unit *unit, const Instruction *value) {
  const void *key = value->op == OP_DATA ? (void *)value->field : (void *)value->type;
  /* .NET interns literals, so equal ones are one object. */
  if (value->op == OP_STRING)
    key = map_place(unit->arena, &unit->known, value->characters->at, cursor_left(value->characters));
  void **place = unit_memo(unit, MEMO_DATA, key);
  if (*place) return *place;
  const char *name = names_global(&unit->names, value->op == OP_DATA     ? "table"
                                                : value->op == OP_STRING ? "literal"
                                                                         : "singleton");
  if (value->op == OP_DATA) define_bytes(unit, name, field_data(value->field));
  if (value->op == OP_STRING) define_string(unit, name, value->type, *value->characters);
  if (value->op == OP_SINGLETON)
    text_print(&unit->data, "%s hyb::Object %s = {%s};\n", data_qualifiers(unit), name,
               unit_type_constant(unit, value->type));
  *place = (void *)name;
  return name;
}
