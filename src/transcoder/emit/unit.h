/* unit.h: the C++ file being written, and the tables that it shares with the manifest. Things get their names and
 * numbers as functions first use them, so an edit that touches no kernel changes nothing here. */
#ifndef HYBRIDIZER_UNIT_H
#define HYBRIDIZER_UNIT_H

#include "emit/names.h"
#include "ir/program.h"

typedef struct {
  Field *field;
  const char *name;
  int offset;
} Member;

/* A C++ struct: for a C# struct, for the objects of a class, for the statics or for a kernel's arguments. */
typedef struct {
  const char *name;
  LIST(Member) members;
  int size;
  int origin_offset; /* as in HybType; that member is the last */
} Record;

typedef struct {
  Field *field;
  const char *name;
  int offset, size; /* of its room in constant memory */
} ConstantArray;

typedef struct {
  Program *program;
  Arena *arena;
  bool is_cuda, has_vectors;
  Names names;
  Map known;
  TypeList named_types; /* structs and classes that the code mentions */
  TypeList types;       /* by id, from 1 */
  FunctionList delegate_targets;
  LIST(const Position *) positions;
  LIST(HybException) exceptions;
  int shared_field_count, stage_count;
  LIST(ConstantArray) constant_arrays;
  StringList includes;
  Text constants, data;
  bool guards_rounding; /* the compiler may fuse operators, so floating-point arithmetic goes through helpers */
} Unit;

void unit_start(Unit *unit, Program *program);
const char *unit_function_name(Unit *unit, const Function *function);
int unit_type_id(Unit *unit, Type *type);
int unit_delegate_id(Unit *unit, Function *target);
int unit_shared_field_id(Unit *unit, const Field *field);
/* From 1; 0 if it is not a loop of a staged kernel. */
int unit_stage_number(Unit *unit, const Instruction *loop);
int unit_position(Unit *unit, const Position *position);
int unit_exception(Unit *unit, const Instruction *throw);
/* The name in the type's [IntrinsicType], or null. */
const char *unit_native_type(const Unit *unit, const Type *type);
/* What to name things of the type after. It leaves out the numbers in a closure's name, which change with every edit.
 */
const char *unit_type_stem(Unit *unit, const Type *type);
/* These return the name of a constant or of data, which they define on first use. */
const char *unit_type_constant(Unit *unit, Type *type);
const char *unit_method_constant(Unit *unit, Function *target);
const char *unit_data(Unit *unit, const Instruction *value);
/* Where to keep what is known about `key`, for one of the kinds below. It holds null at first. */
void **unit_memo(Unit *unit, int kind, const void *key);

enum {
  MEMO_FUNCTION,
  MEMO_WRITTEN,
  MEMO_TYPE_ID,
  MEMO_DELEGATE,
  MEMO_POSITION,
  MEMO_TYPE_CONSTANT,
  MEMO_METHOD_CONSTANT,
  MEMO_DATA,
  MEMO_SHARED_FIELD,
  MEMO_STAGE,
  MEMO_TYPE_NAME,
  MEMO_RECORD,
  MEMO_MEMBER,
  MEMO_DECLARED,
  MEMO_DEFINED,
  MEMO_ARGUMENTS,
  MEMO_SYMBOL
};

#endif
