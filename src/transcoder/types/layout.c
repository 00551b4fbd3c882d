#include "types/layout.h"

#include "types/attributes.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

enum { POINTER_SIZE = 8, MOST_STRUCT_BYTES = 1 << 28, LAYOUT_IN_PROGRESS = -1 };

/* The runtime sizes Vector<T> for its processor: this much on x64 with AVX2 or AVX-512. */
enum { VECTOR_BYTES = 32 };
/* x64 has no instructions for Vector64<T>. */
enum { NARROWEST_VECTOR = 16 };

typedef struct {
  const char *full_name;
  int alignment;
} SpecialAlignment;

/* The runtime aligns these by name. */
static const SpecialAlignment special_alignments[] = {
    {"System.Int128", 16},
    {"System.UInt128", 16},
    {"System.Runtime.Intrinsics.Vector128`1", 16},
    {"System.Runtime.Intrinsics.Vector256`1", 32},
    {"System.Runtime.Intrinsics.Vector512`1", 64},
};

int align_up(int offset, int alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

static int smaller(int first, int second) {
  return first < second ? first : second;
}

static int larger(int first, int second) {
  return first > second ? first : second;
}

static int checked_size(const Type *type, int64_t size) {
  if (size < 0 || size > MOST_STRUCT_BYTES)
    diagnostics_fail(type->universe->diagnostics, DIAGNOSTIC_LIMIT, NULL, "the struct '%s' is larger than %d bytes",
                     type_display_name(type), MOST_STRUCT_BYTES);
  return (int)size;
}

static int class_layout_cell(const Type *type, int column) {
  const Metadata *metadata = type->assembly->metadata;
  TokenRange rows = metadata_find(metadata, TABLE_CLASS_LAYOUT, CLASS_LAYOUT_OWNER, type->token);
  return rows.first < rows.end ? checked_size(type, metadata_cell(metadata, rows.first, column)) : 0;
}

int type_packing(const Type *type) {
  int packing = class_layout_cell(type, CLASS_LAYOUT_PACKING);
  return packing ? packing : INT32_MAX;
}

int field_explicit_offset(const Field *field) {
  const Metadata *metadata = field->owner->assembly->metadata;
  Token row = metadata_find(metadata, TABLE_FIELD_LAYOUT, FIELD_LAYOUT_FIELD, field->token).first;
  return checked_size(field->owner, metadata_cell(metadata, row, FIELD_LAYOUT_OFFSET));
}

static void place_field(Layout *layout, Field *field, int packing) {
  const Layout *inner = type_layout(field->type);
  int alignment = smaller(inner->alignment, packing);
  field->offset =
      layout->is_explicit && !inner->has_references ? field_explicit_offset(field) : align_up(layout->size, alignment);
  layout->size = larger(layout->size, checked_size(field->owner, field->offset + inner->size));
  layout->alignment = larger(layout->alignment, alignment);
  layout->access_alignment = larger(layout->access_alignment, smaller(inner->access_alignment, packing));
  layout->is_packed |= packing < inner->access_alignment || field->offset % inner->access_alignment;
}

/* References are wider on the device, so they go after the rest. */
static void place_explicit_fields(Layout *layout, FieldList fields, int packing) {
  FOR_EACH (field, fields)
    if (!type_layout(field->type)->has_references) place_field(layout, field, packing);
  FOR_EACH (field, fields) {
    if (!type_layout(field->type)->has_references) continue;
    place_field(layout, field, packing);
    FOR_EACH (other, fields)
      layout->overlaps_references |=
          other != field &&
          (field_explicit_offset(other) == field_explicit_offset(field) ||
           (field->type->kind == TYPE_STRUCT && field_explicit_offset(other) > field_explicit_offset(field)));
  }
}

static void add_by_size(FieldList *sorted, FieldList fields, int size, bool wants_objects) {
  FOR_EACH (field, fields) {
    const Layout *layout = type_layout(field->type);
    if (field->type->kind != TYPE_STRUCT && layout->clr_size == size && layout->has_objects == wants_objects)
      LIST_PUSH(field->owner->universe->arena, *sorted, field);
  }
}

/* Automatic layout, which tuples have, puts objects first, then primitives from the largest down, then structs. */
static FieldList automatic_order(FieldList fields) {
  FieldList sorted = {0};
  add_by_size(&sorted, fields, POINTER_SIZE, true);
  for (int size = POINTER_SIZE; size; size /= 2) add_by_size(&sorted, fields, size, false);
  FOR_EACH (field, fields)
    if (field->type->kind == TYPE_STRUCT) LIST_PUSH(field->owner->universe->arena, sorted, field);
  return sorted;
}

static bool is_automatic(const Type *type) {
  return !(type->flags & (TYPE_FLAG_SEQUENTIAL | TYPE_FLAG_EXPLICIT));
}

static void place_fields(Type *type, Layout *layout) {
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields) {
    layout->has_pointers |= type_layout(field->type)->has_pointers;
    layout->has_references |= type_layout(field->type)->has_references;
    layout->has_objects |= type_layout(field->type)->has_objects;
  }
  int packing = layout->has_references ? INT32_MAX : type_packing(type);
  if (layout->is_explicit) {
    place_explicit_fields(layout, fields, packing);
    return;
  }
  if (is_automatic(type) && !layout->has_references) fields = automatic_order(fields);
  FOR_EACH (field, fields) place_field(layout, field, packing);
}

/* A struct with objects has automatic layout in .NET, unless it asks for an explicit one. */
static void place_as_in_clr(Type *type, Layout *layout) {
  bool is_sorted = !layout->is_explicit && (layout->has_objects || is_automatic(type));
  FieldList fields = is_sorted ? automatic_order(type_fields(type)) : type_fields(type);
  int size = is_sorted ? 0 : class_layout_cell(type, CLASS_LAYOUT_SIZE), end = 0;
  layout->clr_alignment = POINTER_SIZE;
  FOR_EACH (field, fields) {
    const Layout *inner = type_layout(field->type);
    field->clr_offset = layout->is_explicit ? field_explicit_offset(field) : align_up(end, inner->clr_alignment);
    end = field->clr_offset + inner->clr_size;
    size = larger(size, end);
    layout->clr_alignment = larger(layout->clr_alignment, inner->clr_alignment);
    layout->differs_from_clr |= inner->differs_from_clr || field->clr_offset != field->offset;
  }
  layout->clr_size = align_up(size, layout->clr_alignment) * larger(1, layout->repeat);
  layout->differs_from_clr |= layout->clr_size != layout->size;
}

static void copy_to_clr(Type *type, Layout *layout) {
  layout->clr_size = layout->size;
  layout->clr_alignment = layout->alignment;
  FOR_EACH (field, type->fields) field->clr_offset = field->offset;
}

/* So that the JIT can copy it in whole registers. */
static int automatic_alignment(const Layout *layout) {
  int alignment = layout->alignment;
  while (alignment < smaller(layout->size, POINTER_SIZE)) alignment *= 2;
  return alignment;
}

static Layout lay_out_struct(Type *type) {
  Layout layout = {.alignment = 1, .access_alignment = 1, .is_explicit = type->flags & TYPE_FLAG_EXPLICIT};
  place_fields(type, &layout);
  if (is_automatic(type)) layout.alignment = automatic_alignment(&layout);
  for (int i = 0; i < COUNT_OF(special_alignments); i++)
    if (type_is(type, special_alignments[i].full_name)) layout.alignment = special_alignments[i].alignment;
  int declared_size = class_layout_cell(type, CLASS_LAYOUT_SIZE), element_size = layout.size;
  if (type_is(type, "System.Numerics.Vector`1")) declared_size = VECTOR_BYTES;
  layout.size = larger(1, declared_size ? larger(declared_size, layout.size) : align_up(layout.size, layout.alignment));
  /* A declared size need not be a multiple of the alignment, so elements of an array may be misaligned. */
  while (layout.size % layout.access_alignment) {
    layout.access_alignment /= 2;
    layout.is_packed = true;
  }
  if (type->fields.count != 1) return layout;
  AttributeList inline_array = attributes_find(type->assembly, type->token, COMPILER_ATTRIBUTE("InlineArray"));
  layout.is_inline_array = inline_array.count;
  if (inline_array.count) {
    int length = checked_size(type, attribute_integer(inline_array.items, 0, NULL));
    if (!length) cursor_fail(&type->assembly->metadata->root, "an inline array has no length");
    layout.size = checked_size(type, (int64_t)length * element_size);
  }
  if (inline_array.count || strstr(type->name, "e__FixedBuffer")) layout.repeat = layout.size / element_size;
  return layout;
}

const Layout *type_layout(Type *type) {
  if (type->has_layout || type_is_for_gangs(type)) return &type->layout;
  if (type->kind == TYPE_STRUCT) {
    if (type->layout.size == LAYOUT_IN_PROGRESS)
      cursor_fail(&type->assembly->metadata->root, "a struct contains itself");
    type->layout.size = LAYOUT_IN_PROGRESS;
    type->layout = lay_out_struct(type);
    (type->layout.has_references ? place_as_in_clr : copy_to_clr)(type, &type->layout);
  } else {
    int size = type->kind == TYPE_VOID ? 1 : type_scalar_size(type);
    type->layout =
        (Layout){.size = size, .alignment = size, .access_alignment = size, .clr_size = size, .clr_alignment = size};
    type->layout.has_pointers = type->kind != TYPE_VOID && !type_is_scalar(type);
    type->layout.has_references = type->layout.has_pointers && type->kind != TYPE_POINTER;
    type->layout.has_objects = type->layout.has_pointers && !type_is_address(type);
    /* HybArray and HybDelegate in manifest.h */
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE) type->layout.size = 2 * POINTER_SIZE;
    if (type->kind == TYPE_ARRAY && type->rank > 1) type->layout.size += align_up(4 * type->rank, POINTER_SIZE);
    type->layout.differs_from_clr = type->layout.size != size;
  }
  type->has_layout = true;
  return &type->layout;
}

Type *type_vector_element(Type *type) {
  if (type->arguments.count != 1 || type->kind != TYPE_STRUCT || !type->assembly->is_library) return NULL;
  if (!type_is(type, "System.Numerics.Vector`1") &&
      !text_starts_with(type->full_name, "System.Runtime.Intrinsics.Vector"))
    return NULL;
  Type *element = type->arguments.items[0];
  bool is_number =
      type_is_scalar(element) && !element->is_enum && element->kind != TYPE_CHAR && !type_is_bool_byte(element);
  return is_number && type_layout(type)->size >= NARROWEST_VECTOR ? element : NULL;
}

bool elements_may_overlap(Type *first, Type *second) {
  return type_layout(first)->size == type_layout(second)->size && type_is_float(first) == type_is_float(second);
}
