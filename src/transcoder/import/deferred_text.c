/* deferred_text.c: calls that make text. Each has two forms: .NET's own code, and a deferred one from the kernel
 * library, which leaves the digits to the host. The importer calls the deferred form; world/text_uses.h puts .NET's in
 * its place wherever the text may be read. */
#include "import/importer.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/text_effects.h"
#include "types/types.h"
#include "types/universe.h"

static bool is_provider(const Type *type) {
  return type_is(type, "System.IFormatProvider");
}

static bool is_result_of(const Instruction *value, const char *getter) {
  return value->op == OP_CALL && value->callee->method && text_equal(value->callee->method->name, getter) &&
         type_is(value->callee->method->owner, KERNEL_LIBRARY ".Cultures");
}

Instruction *import_deferred_call(Builder *builder, Method *deferred, Method *original, Instruction **arguments) {
  bool names_current_culture = false;
  FOR_EACH (type, deferred->parameters) {
    if (!original || !is_provider(type)) continue;
    /* The host can tell only these two cultures. */
    const Instruction *culture = instruction_strip_casts(arguments[type_index]);
    names_current_culture = is_result_of(culture, "get_CurrentCulture");
    if (!names_current_culture && !instruction_is_zero(culture) && !is_result_of(culture, "get_InvariantCulture"))
      return build_call(builder, program_original(builder->program, original), arguments);
  }
  return build_call(builder, program_text_call(builder->program, deferred, original, names_current_culture), arguments);
}

Instruction *import_value_text(Builder *builder, Method *method, Instruction **arguments) {
  Type *type = method->owner;
  /* The text of a bool is a literal. */
  if (!text_equal(method->name, "ToString") || !method->signature.has_this || !type_is_value(type) ||
      type_is_bool_byte(type) || type_layout(type)->has_pointers || type_text_has_effects(type))
    return NULL;
  Type *holder = universe_helper_type(builder->universe, "DeferredValues");
  Method *deferred = type_find_overload(holder, method->name, type_list_of(type), method->parameters);
  if (!deferred) return NULL;
  /* Until the world is closed, the call hides what it does with an address. */
  Instruction **copies = NEW_ARRAY(builder->function->arena, Instruction *, method->parameters.count);
  for (int i = 1; i < method->parameters.count; i++) copies[i] = arguments[i];
  copies[0] = build_spill(builder, build_load(builder, build_coerce(builder, arguments[0], type_reference_to(type))));
  return import_deferred_call(builder, deferred, method, copies);
}
