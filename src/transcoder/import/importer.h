/* importer.h: what the files of the importer share. */
#ifndef HYBRIDIZER_IMPORTER_H
#define HYBRIDIZER_IMPORTER_H

#include "import/import.h"
#include "ir/builder.h"

typedef struct {
  Builder builder;
  Method *method;
  Scope scope;
  IlBody body;
  const IlInstruction *il;   /* the current instruction */
  const IlInstruction *next; /* the one after it, or null if that is a label */
  InstructionList arguments, locals, stack;
  Type *constraint; /* from prefixes */
  int access_flags;
  bool is_read_only;
} Importer;

/* import.c: whether the code comes from the user's assemblies, even if the compiler wrote it. */
bool import_is_users(const Builder *builder);

/* stack.c */
_Noreturn void importer_fail(const Importer *importer, const char *cause);
void importer_push(Importer *importer, Instruction *value);
Instruction *importer_pop(Importer *importer);
/* A value that goes where `type` is declared. */
Instruction *importer_pop_for(Importer *importer, const Type *type);
/* The values in the order in which they were pushed; valid until the next push. */
Instruction **importer_pop_many(Importer *importer, int count);
/* The type that the instruction's token or opcode names. */
Type *importer_type(const Importer *importer);
/* Ends the block, for a fault after which the state of the stack is not known. */
void importer_give_up(Importer *importer, DiagnosticCode code, const char *message);
/* Gives up, and returns false, if part of the type was not found. */
bool importer_require(Importer *importer, Type *type);
void importer_missing_member(Importer *importer);

/* operands.c: each fails the compilation if a value is of the wrong kind. */
void importer_check_operands(const Importer *importer);
/* For a value that goes where `type` is declared. Returns the value. */
Instruction *importer_check(const Importer *importer, Instruction *value, const Type *type);
/* For what a field of `owner` is taken from. */
void importer_check_owner(const Importer *importer, const Instruction *base, const Type *owner);

/* instructions.c: any that does not end a block. */
void import_instruction(Importer *importer);

/* arithmetic.c */
void import_arithmetic(Importer *importer);
Instruction *import_comparison(Importer *importer);
Instruction *import_truth(Builder *builder, Instruction *value);
/* What an integer is on the evaluation stack, with the given signedness. */
Instruction *import_widen(Builder *builder, Instruction *value, bool is_unsigned);

/* identity.c */
Instruction *import_same_identity(Builder *builder, Instruction *first, Instruction *second);
/* The same, or in .NET's own code a cheaper test that may miss. */
Instruction *import_same_reference(Builder *builder, Instruction *first, Instruction *second);
bool import_may_hold_array(Type *type);
/* Whether it is an array of objects for which one of arrays, delegates or types may stand in. */
bool import_may_need_boxes(Type *array);

/* memory.c */
void import_memory_access(Importer *importer);
/* The user's code counts bytes as .NET does, and .NET's own code as the device does. */
Instruction *import_size_of(Builder *builder, Type *type);
/* Whether the two counts differ here, for what an address of this type leads to. */
bool import_scales_bytes(const Builder *builder, const Type *address);
/* Calls the method of the kernel library's ClrBytes, which converts between them. */
Instruction *import_scaled(Builder *builder, const char *name, Instruction *address, Instruction *operand);
/* These obey the prefixes `volatile` and `unaligned`. */
void importer_push_load(Importer *importer, Instruction *address);
void importer_store(Importer *importer, Instruction *address, Instruction *value);

/* fields.c */
void import_field_access(Importer *importer);
Instruction *import_data_address(Builder *builder, Field *field);

/* arrays.c */
void import_array_access(Importer *importer);
Instruction *import_array_method(Importer *importer, const Method *method, Instruction **arguments);
Instruction *import_new_array(Builder *builder, Type *type, Instruction **lengths);
Instruction *import_array_start(Builder *builder, Instruction *array);
/* What FUNCTION_CAN_HOLD or FUNCTION_CAN_COPY says of the array and the operand. */
Instruction *import_array_test(Builder *builder, FunctionKind kind, Instruction *array, Instruction *operand);

/* casts.c */
void import_cast(Importer *importer);
/* The address of the value in a box. */
Instruction *import_unbox(Builder *builder, Instruction *value, Type *type);

/* calls.c */
void import_call(Importer *importer);
void import_pointer_call(Importer *importer);
Instruction *import_direct_call(Builder *builder, Method *method, Instruction **arguments);
Instruction *import_new(Builder *builder, Method *constructor, Instruction **arguments);

/* deferred_text.c */
/* Calls a method of a [Deferred] class. `original`, if not null, is what runs instead if the text is read. */
Instruction *import_deferred_call(Builder *builder, Method *deferred, Method *original, Instruction **arguments);
/* Null unless it is the ToString of a value that the host can format from its bytes. */
Instruction *import_value_text(Builder *builder, Method *method, Instruction **arguments);

/* private_members.c: null unless the method is an extern one of the kernel library's that names such a member. */
Instruction *import_private_member(Builder *builder, const Method *method, Instruction **arguments);

/* substitutes.c: what stands in for a method's own IL; null if nothing does. */
Instruction *import_substitute(Builder *builder, Method *method, Instruction **arguments);
/* expansions.c: the substitutes that only the transcoder can give. */
Instruction *import_expansion(Builder *builder, Method *method, Instruction **arguments);
/* refusals.c: the parts of .NET that are not worth looking into. */
Instruction *import_refusal(Builder *builder, const Method *method);

/* natives.c: each returns null unless its source names a function for the method. */
Instruction *import_library_native(Builder *builder, const Method *method, Instruction **arguments);
Instruction *import_marked_native(Builder *builder, const Method *method, Instruction **arguments);
Instruction *import_builtin(Builder *builder, const Method *method, Instruction **arguments);
/* What the text of a foreign call shows. `form` is PROPERTY_MEMBER, PROPERTY_EXPRESSION or 0. */
Intrinsic import_recognise_foreign(const char *text, int form);

#endif
