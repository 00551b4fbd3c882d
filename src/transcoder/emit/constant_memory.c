#include "emit/constant_memory.h"

#include "emit/expression.h"
#include "emit/records.h"
#include "types/attributes.h"
#include "types/initialisers.h"
#include "types/layout.h"
#include "types/members.h"

enum {
  BANK_BYTES = 64 * 1024,
  DEFAULT_ROOM_BYTES = 8 * 1024, /* for an array whose length the build cannot see */
  COPY_ALIGNMENT = 16,
  IN_CONSTANT_MEMORY = 0, /* of ConstantLocation */
  IN_GLOBAL_MEMORY = 1,
};

static int64_t location_of(const Attribute *mark) {
  return attribute_has(mark, 0, "Location") ? attribute_integer(mark, 0, "Location") : IN_GLOBAL_MEMORY;
}

static int64_t wanted_length(Field *field, const Attribute *mark) {
  int32_t most = mark ? (int32_t)attribute_integer(mark, -1, "MaxSize") : 0;
  int64_t length = most > 0 ? most : field_initial_array(field).length;
  return length > 0 ? length : DEFAULT_ROOM_BYTES / type_layout(field->type->element)->size;
}

/* Returns the number of the field's copy, or -1 if it has none. */
static int copy_of(Unit *unit, Field *field) {
  FOR_EACH (known, unit->constant_arrays)
    if (known.field == field) return known_index;
  Assembly *assembly = field->owner->assembly;
  AttributeList marks = attributes_of_field(field, OUR_ATTRIBUTE("HybridConstant"));
  const Attribute *mark = marks.count ? marks.items : NULL;
  bool is_asked_for = (mark && location_of(mark) == IN_CONSTANT_MEMORY) ||
                      attributes_of_field(field, OUR_ATTRIBUTE("ConstantMemory")).count;
  if (assembly->is_library || !is_asked_for || type_layout(field->type->element)->has_pointers ||
      unit->constant_arrays.count == HYB_MOST_CONSTANT_ARRAYS)
    return -1;

  int offset = 0;
  Map scope = {0};
  FOR_EACH (known, unit->constant_arrays) {
    offset = align_up(known.offset + known.size, COPY_ALIGNMENT);
    *map_place_text(unit->arena, &scope, known.name) = &scope;
  }
  int64_t size = wanted_length(field, mark) * type_layout(field->type->element)->size;
  /* A user's header may want constant memory too. */
  if (size == 0 || offset + size > (unit->includes.count ? BANK_BYTES / 2 : BANK_BYTES)) return -1;
  const char *symbol = mark ? attribute_text(mark, -1, "Symbol") : NULL;
  cpp_type(unit, field->type); /* a member must not hide its own type */
  const char *name =
      names_local(&unit->names, &scope, symbol && *symbol ? symbol : source_name(unit->arena, field->name));
  LIST_PUSH(unit->arena, unit->constant_arrays, ((ConstantArray){field, name, offset, (int)size}));
  return unit->constant_arrays.count - 1;
}

const char *constant_memory_load(Writer *writer, Instruction *address) {
  if (!writer->unit->program->target.has_constant_memory || address->op == OP_SLOT ||
      writer->values[address->id].variable)
    return NULL;
  if (address->op == OP_FIELD) {
    Type *owner = address->field->owner;
    bool is_member = owner->kind == TYPE_STRUCT && !type_layout(owner)->repeat;
    const char *whole = is_member ? constant_memory_load(writer, OPERAND(address, 0)) : NULL;
    return whole ? text_format(writer->arena, "%s.%s", whole, record_member_name(writer->unit, address->field)) : NULL;
  }
  if (address->op != OP_ELEMENT) return NULL;
  Instruction *array = OPERAND(address, 0);
  if (array->op != OP_LOAD || OPERAND(array, 0)->op != OP_STATIC) return NULL;
  int copy = copy_of(writer->unit, OPERAND(array, 0)->field);
  if (copy < 0) return NULL;
  Text list = {.arena = writer->arena};
  text_print(&list, "thread, %d, " HYB_CONSTANTS_SYMBOL ".%s", copy, writer->unit->constant_arrays.items[copy].name);
  pretty_list_add(&list, expression_at(writer, array, LEVEL_ANY));
  pretty_list_add(&list, expression_at(writer, OPERAND(address, 1), LEVEL_ANY));
  return pretty_call("hyb::load_constant", &list);
}

void constant_memory_define(Unit *unit, Text *text) {
  if (!unit->constant_arrays.count) return;
  const char *name = names_global(&unit->names, "ConstantArrays");
  text_print(text, "struct %s {\n", name);
  FOR_EACH (copy, unit->constant_arrays) {
    Type *element = copy.field->type->element;
    text_print(text, "  alignas(%d) %s %s[%d];\n", COPY_ALIGNMENT, cpp_type(unit, element), copy.name,
               copy.size / type_layout(element)->size);
  }
  text_print(text, "};\n\nextern \"C\" {\n__constant__ %s " HYB_CONSTANTS_SYMBOL ";\n}\n", name);
}
