#include "emit/expression.h"

#include "emit/records.h"
#include "types/types.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The fewest digits that read back as the same value. We never call setlocale, so the point is a point. */
static const char *shortest_digits(Arena *arena, double value, bool is_single) {
  const char *digits = NULL;
  for (int precision = is_single ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
    digits = text_format(arena, "%.*g", precision, value);
    if ((is_single ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == value) break;
  }
  return text_format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_single ? "f" : "");
}

static Expression float_literal(Writer *writer, const Instruction *constant) {
  bool is_single = constant->type->kind == TYPE_FLOAT32;
  uint32_t narrow_bits = (uint32_t)constant->integer;
  float narrow = 0;
  double wide = 0;
  memcpy(&narrow, &narrow_bits, sizeof narrow);
  memcpy(&wide, &constant->integer, sizeof wide);
  int class = is_single ? fpclassify(narrow) : fpclassify(wide);
  if (class == FP_NORMAL || class == FP_ZERO) {
    const char *digits = shortest_digits(writer->arena, is_single ? narrow : wide, is_single);
    return (Expression){.text = digits, .level = *digits == '-' ? LEVEL_UNARY : LEVEL_POSTFIX};
  }
  if (is_single) return expression_make(writer, LEVEL_POSTFIX, "hyb::float_from_bits(0x%08" PRIX32 "u)", narrow_bits);
  return expression_make(writer, LEVEL_POSTFIX, "hyb::double_from_bits(0x%016" PRIX64 "u)",
                         (uint64_t)constant->integer);
}

Expression expression_of_number(Writer *writer, int64_t value) {
  if (value == INT32_MIN || value == INT64_MIN)
    return expression_make(writer, LEVEL_POSTFIX, "INT%d_MIN", value == INT32_MIN ? 32 : 64);
  return expression_make(writer, value < 0 ? LEVEL_UNARY : LEVEL_POSTFIX, "%" PRId64, value);
}

/* A large unsigned number is most often a pattern of bits, unless it is round in decimal. */
static bool reads_better_in_hex(int64_t value) {
  return (uint64_t)value > UINT16_MAX && (value < 0 || value % 1000 != 0);
}

static Expression integer_literal(Writer *writer, Type *type, int64_t value) {
  const char *name = cpp_type(writer->unit, type);
  switch (type->kind) {
  case TYPE_BOOL: return (Expression){.text = value ? "true" : "false", .level = LEVEL_POSTFIX};
  case TYPE_INT32: return expression_of_number(writer, value);
  case TYPE_UINT32:
    return expression_make(writer, LEVEL_POSTFIX, reads_better_in_hex(value) ? "0x%" PRIX64 "u" : "%" PRId64 "u",
                           value);
  case TYPE_UINT64:
    return expression_make(writer, LEVEL_POSTFIX, reads_better_in_hex(value) ? "%s(0x%" PRIX64 "u)" : "%s(%" PRId64 ")",
                           name, value);
  default:
    if (value == INT64_MIN) return expression_of_number(writer, value);
    return expression_make(writer, LEVEL_POSTFIX, "%s(%" PRId64 ")", name, value);
  }
}

Expression expression_of_constant(Writer *writer, const Instruction *constant) {
  Type *type = constant->type;
  if (type_is_float(type)) return float_literal(writer, constant);
  if (type_is_integer(type)) return integer_literal(writer, type, constant->integer);
  if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE || type_is_for_gangs(type))
    return expression_make(writer, LEVEL_POSTFIX, "%s{}", cpp_type(writer->unit, type));
  return expression_make(writer, LEVEL_UNARY, "(%s)nullptr", cpp_type(writer->unit, type));
}
