#ifndef HYBRIDIZER_ENCODINGS_H
#define HYBRIDIZER_ENCODINGS_H

#include "metadata/il.h"

typedef enum {
  OPERAND_NONE,
  OPERAND_INT8,
  OPERAND_UINT8,
  OPERAND_UINT16,
  OPERAND_INT32,
  OPERAND_TOKEN,
  OPERAND_INT64
} OperandKind;

typedef struct {
  const char *mnemonic;
  IlOperation operation;
  OperandKind operand;
  int detail;
  int flags;
  int implied_operand;
} IlEncoding;

enum { IL_PREFIX = 0xFE, IL_ENCODING_COUNT = 0x200 };

extern const IlEncoding il_encodings[IL_ENCODING_COUNT];

#endif
