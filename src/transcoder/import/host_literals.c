#include "import/host_literals.h"

#include "types/types.h"

Instruction *import_host_literal(Builder *builder, Type *type, const Instruction *text, int64_t options) {
  Program *program = builder->program;
  Text name = {.arena = program->arena};
  text_print(&name, "literal_%d_", (int)options);
  for (size_t i = 0; i < cursor_left(text->characters); i++) text_print(&name, "%02x", text->characters->at[i]);
  const char *key = text_format(program->arena, "%s %s", type->full_name, text_string(&name));
  Field **field = (Field **)map_place_text(program->arena, &program->host_statics, key);
  if (!*field) {
    *field = NEW(program->arena, Field);
    **field = (Field){.owner = type, .name = text_string(&name), .type = type, .flags = MEMBER_FLAG_STATIC};
  }
  Instruction *address = build_draft(builder, OP_STATIC, type_reference_to(type), NULL, NULL);
  address->field = *field;
  return build_load(builder, address);
}

Instruction *import_named_culture(Builder *builder, const Method *method, Instruction **arguments) {
  bool is_new = text_equal(method->name, ".ctor");
  if (!type_is(method->owner, "System.Globalization.CultureInfo") || method->signature.parameters.count != 1 ||
      arguments[0]->op != OP_STRING)
    return NULL;
  Instruction *culture = import_host_literal(builder, method->owner, arguments[0], 0);
  return build_call(builder, program_helper(builder->program, "Cultures", is_new ? "Copy" : "Found", NULL), &culture);
}
