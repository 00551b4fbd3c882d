/* text_expansions.c: cultures and the names of enums. */
#include "import/expansions.h"

#include "import/host_literals.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

#define GLOBALIZATION(name) "System.Globalization." name

static Instruction *zero(const Call *call) {
  return build_constant(call->builder, call->result, 0);
}

/* In that mode every culture is like the invariant one, whose casing is the same in both modes. */
static Instruction *is_invariant_mode(const Call *call) {
  Builder *builder = call->builder;
  if (strstr(builder->function->method->name, "Invariant")) return build_constant(builder, call->result, true);
  return build_call(builder, program_helper(builder->program, "Cultures", "IsInvariantMode", NULL), NULL);
}

/* Kernels come here only for what the host has not filled in: see text_objects.h. */
static Instruction *unfilled(const Call *call) {
  Builder *builder = call->builder;
  Instruction *is_empty = build_constant(builder, builder->universe->boolean, true);
  build_call(builder, program_helper(builder->program, "Cultures", "RequireFilled", NULL), &is_empty);
  return zero(call);
}

/* Few formats and texts of a date ask for it, so it is no cause for a warning. */
static Instruction *unfilled_for_dates(const Call *call) {
  const char *caller = call->builder->function->method->owner->full_name;
  return text_equal(caller, "System.DateTimeFormat") || text_equal(caller, "System.DateTimeParse") ? unfilled(call)
                                                                                                   : NULL;
}

/* Dates are parsed by the names of their culture's months and days, which are seldom all ASCII. */
static Instruction *compare_in_date(const Call *call) {
  const Type *caller = call->builder->function->method->owner;
  if (!type_is(caller, GLOBALIZATION("DateTimeFormatInfo")) && !type_is(caller, "System.__DTString")) return NULL;
  Type *holder = universe_helper_type(caller->universe, "Collation");
  Method *method = type_find_overload(holder, "CompareInDate", (TypeList){0}, call->method->parameters);
  return method ? import_direct_call(call->builder, method, call->arguments) : NULL;
}

static Instruction *spell_value(const Call *call) {
  return build_call(call->builder, program_spelling(call->builder->program, call->method), call->arguments);
}

static Instruction *named_culture(const Call *call) {
  return import_named_culture(call->builder, call->method, call->arguments);
}

/* FormattableString.Invariant($"...") needs no object, whose virtual call would hide the culture. */
static Instruction *format_invariant(const Call *call) {
  const Instruction *made = instruction_strip_casts(call->arguments[0]);
  const Method *maker = made->op == OP_CALL ? made->callee->method : NULL;
  if (!maker || !type_is(maker->owner, "System.Runtime.CompilerServices.FormattableStringFactory")) return NULL;
  return build_call(call->builder, program_helper(call->builder->program, "Cultures", "FormatInvariant", NULL),
                    made->operands.items);
}

/* Enum.Parse(typeof(T), ...) and its like. */
static Instruction *call_for_enum(const Call *call) {
  Type *type = call->method->parameters.count ? import_constant_type(call->arguments[0]) : NULL;
  if (!type || !type->is_enum) return NULL;
  Type *holder = type_instantiate_with(universe_helper_type(type->universe, "EnumsByType`1"), type);
  Method *method = type_find_overload(holder, call->method->name, (TypeList){0}, call->method->parameters);
  return method ? import_direct_call(call->builder, method, call->arguments) : NULL;
}

const Expansion text_expansions[] = {
    {GLOBALIZATION("GlobalizationMode"), "get_Invariant", is_invariant_mode, 0},
    {GLOBALIZATION("GlobalizationMode"), "get_UseNls", zero, 0},
    {GLOBALIZATION("CultureInfo"), "GetCultureInfo", named_culture, 0},
    {GLOBALIZATION("DateTimeFormatInfo"), "GetJapaneseCalendarDTFI", unfilled, 0},
    {GLOBALIZATION("DateTimeFormatInfo"), "GetTaiwanCalendarDTFI", unfilled, 0},
    {GLOBALIZATION("CompareInfo"), "Compare", compare_in_date, 0},
    {GLOBALIZATION("CultureData"), NULL, unfilled, 0},
    {GLOBALIZATION("CalendarData"), NULL, unfilled, 0},
    {GLOBALIZATION("DateTimeFormatInfo"), "InitializeFormatFlags", unfilled, 0},
    {GLOBALIZATION("TextInfo"), "PopulateIsAsciiCasingSameAsInvariant", unfilled, 0},
    {"System.DateTime", "get_Now", unfilled_for_dates, 0},
    {"System.DateTime", "get_UtcNow", unfilled_for_dates, 0},
    {GLOBALIZATION("DateTimeFormatInfo"), "Clone", unfilled_for_dates, 0},
    /* Only for the Japanese calendar. */
    {"System.LocalAppContextSwitches", "get_FormatJapaneseFirstYearAsANumber", unfilled, 0},
    {"System.LocalAppContextSwitches", "get_EnforceJapaneseEraYearRanges", unfilled, 0},
    {"System.LocalAppContextSwitches", "get_EnforceLegacyJapaneseDateParsing", zero, 0},
    {"System.FormattableString", "Invariant", format_invariant, 0},
    {KERNEL_LIBRARY ".Messages", "SpellValue", spell_value, 0},
    {"System.Enum", NULL, call_for_enum, 0},
    {0},
};
