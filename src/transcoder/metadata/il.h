/* il.h: method bodies (ECMA-335 II.25.4) and their instructions (partition III). */
#ifndef HYBRIDIZER_IL_H
#define HYBRIDIZER_IL_H

#include "metadata/image.h"

/* Encodings that differ only in an implied operand or type share one operation. */
typedef enum {
  IL_INVALID,
  IL_NOP,
  IL_LOAD_ARGUMENT,
  IL_ARGUMENT_ADDRESS,
  IL_STORE_ARGUMENT,
  IL_LOAD_LOCAL,
  IL_LOCAL_ADDRESS,
  IL_STORE_LOCAL,
  IL_NULL,
  IL_CONSTANT,
  IL_STRING,
  IL_TOKEN,
  IL_DUPLICATE,
  IL_POP,
  IL_CALL,
  IL_CALL_VIRTUAL,
  IL_NEW_OBJECT,
  IL_METHOD_POINTER,
  IL_VIRTUAL_POINTER,
  IL_ADD,
  IL_SUBTRACT,
  IL_MULTIPLY,
  IL_DIVIDE,
  IL_REMAINDER,
  IL_AND,
  IL_OR,
  IL_XOR,
  IL_SHIFT_LEFT,
  IL_SHIFT_RIGHT,
  IL_NEGATE,
  IL_NOT,
  IL_CONVERT,
  IL_COMPARE,
  IL_LOAD,
  IL_STORE,
  IL_COPY_OBJECT,
  IL_CLEAR_OBJECT,
  IL_COPY_BYTES,
  IL_FILL_BYTES,
  IL_STACK_ALLOCATE,
  IL_SIZE_OF,
  IL_LOAD_FIELD,
  IL_FIELD_ADDRESS,
  IL_STORE_FIELD,
  IL_LOAD_STATIC,
  IL_STATIC_ADDRESS,
  IL_STORE_STATIC,
  IL_NEW_ARRAY,
  IL_LENGTH,
  IL_LOAD_ELEMENT,
  IL_ELEMENT_ADDRESS,
  IL_STORE_ELEMENT,
  IL_CAST,
  IL_IS_INSTANCE,
  IL_BOX,
  IL_UNBOX,
  IL_UNBOX_VALUE,
  IL_CONSTRAINED,
  IL_READ_ONLY,
  IL_UNALIGNED,
  IL_VOLATILE,
  IL_FUNCTION_POINTER_CALL,
  IL_EXOTIC,
  IL_BRANCH_FALSE,
  IL_BRANCH_TRUE,
  IL_BRANCH_COMPARE,
  IL_SWITCH,
  IL_JUMP,
  IL_LEAVE,
  IL_RETURN,
  IL_THROW,
  IL_RETHROW,
  IL_END_FILTER,
  IL_END_HANDLER,
} IlOperation;

typedef enum {
  IL_GROUP_OTHER,
  IL_GROUP_PREFIX, /* or nop */
  IL_GROUP_VARIABLE,
  IL_GROUP_VALUE,
  IL_GROUP_METHOD, /* its token names a method */
  IL_GROUP_ARITHMETIC,
  IL_GROUP_MEMORY,
  IL_GROUP_FIELD, /* of an instance */
  IL_GROUP_STATIC,
  IL_GROUP_ARRAY,
  IL_GROUP_CAST,
  IL_GROUP_BRANCH,   /* ends a block, and may go on to the next instruction */
  IL_GROUP_TRANSFER, /* ends a block, and never does */
} IlGroup;

/* Element types of signatures (ECMA-335 II.23.1.16). */
typedef enum {
  ELEMENT_NONE,
  ELEMENT_VOID,
  ELEMENT_BOOL,
  ELEMENT_CHAR,
  ELEMENT_I1,
  ELEMENT_U1,
  ELEMENT_I2,
  ELEMENT_U2,
  ELEMENT_I4,
  ELEMENT_U4,
  ELEMENT_I8,
  ELEMENT_U8,
  ELEMENT_R4,
  ELEMENT_R8,
  ELEMENT_STRING,
  ELEMENT_POINTER,
  ELEMENT_REFERENCE,
  ELEMENT_STRUCT,
  ELEMENT_CLASS,
  ELEMENT_TYPE_VARIABLE,
  ELEMENT_ARRAY,
  ELEMENT_INSTANCE,
  ELEMENT_TYPED_REFERENCE,
  ELEMENT_I = 0x18,
  ELEMENT_U,
  ELEMENT_FUNCTION = 0x1B,
  ELEMENT_OBJECT,
  ELEMENT_VECTOR,
  ELEMENT_METHOD_VARIABLE,
  ELEMENT_REQUIRED_MODIFIER,
  ELEMENT_OPTIONAL_MODIFIER,
  ELEMENT_SENTINEL = 0x41,
  ELEMENT_PINNED = 0x45,
} ElementType;

typedef enum { IL_EQUAL, IL_NOT_EQUAL, IL_LESS, IL_LESS_EQUAL, IL_GREATER, IL_GREATER_EQUAL } IlComparison;

enum { IL_UNSIGNED = 1, IL_CHECKED = 2 };

typedef struct {
  uint32_t offset;
  IlOperation operation;
  int detail; /* an ElementType or an IlComparison; ELEMENT_NONE where a token gives the type */
  int flags;
  int64_t operand; /* a number, the bits of a float, a token, or the index of the instruction that a branch goes to */
  int *targets;    /* of a switch, which has `operand` of them */
} IlInstruction;

typedef enum { CLAUSE_CATCH, CLAUSE_FILTER, CLAUSE_FINALLY, CLAUSE_FAULT = 4 } ClauseKind;

/* Inner clauses come first. The positions are indexes of instructions. */
typedef struct {
  ClauseKind kind;
  int try_start, try_end, handler_start, handler_end;
  int filter_start; /* a filter ends where its handler starts */
  uint32_t caught;  /* the token of a catch's type */
} IlClause;

static inline bool il_clause_catches(const IlClause *clause) {
  return clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
}

typedef struct {
  Cursor code;
  Token locals;
  LIST(IlInstruction) instructions;
  LIST(IlClause) clauses;
} IlBody;

size_t il_code_size(const Image *image, uint32_t address);
IlBody il_read(Arena *arena, const Image *image, uint32_t address);
IlGroup il_group(IlOperation operation);
bool il_ends_block(IlOperation operation);
bool il_has_target(IlOperation operation);

#endif
