#include "metadata/il.h"

#include "metadata/encodings.h"

enum { HEADER_TINY = 2, HEADER_MORE_SECTIONS = 8, SECTION_FAT = 0x40 };

static const IlGroup groups[] = {[IL_INVALID] = IL_GROUP_OTHER,
                                 [IL_NOP] = IL_GROUP_PREFIX,
                                 [IL_LOAD_ARGUMENT] = IL_GROUP_VARIABLE,
                                 [IL_ARGUMENT_ADDRESS] = IL_GROUP_VARIABLE,
                                 [IL_STORE_ARGUMENT] = IL_GROUP_VARIABLE,
                                 [IL_LOAD_LOCAL] = IL_GROUP_VARIABLE,
                                 [IL_LOCAL_ADDRESS] = IL_GROUP_VARIABLE,
                                 [IL_STORE_LOCAL] = IL_GROUP_VARIABLE,
                                 [IL_NULL] = IL_GROUP_VALUE,
                                 [IL_CONSTANT] = IL_GROUP_VALUE,
                                 [IL_STRING] = IL_GROUP_VALUE,
                                 [IL_TOKEN] = IL_GROUP_VALUE,
                                 [IL_DUPLICATE] = IL_GROUP_VALUE,
                                 [IL_POP] = IL_GROUP_VALUE,
                                 [IL_CALL] = IL_GROUP_METHOD,
                                 [IL_CALL_VIRTUAL] = IL_GROUP_METHOD,
                                 [IL_NEW_OBJECT] = IL_GROUP_METHOD,
                                 [IL_METHOD_POINTER] = IL_GROUP_METHOD,
                                 [IL_VIRTUAL_POINTER] = IL_GROUP_METHOD,
                                 [IL_ADD] = IL_GROUP_ARITHMETIC,
                                 [IL_SUBTRACT] = IL_GROUP_ARITHMETIC,
                                 [IL_MULTIPLY] = IL_GROUP_ARITHMETIC,
                                 [IL_DIVIDE] = IL_GROUP_ARITHMETIC,
                                 [IL_REMAINDER] = IL_GROUP_ARITHMETIC,
                                 [IL_AND] = IL_GROUP_ARITHMETIC,
                                 [IL_OR] = IL_GROUP_ARITHMETIC,
                                 [IL_XOR] = IL_GROUP_ARITHMETIC,
                                 [IL_SHIFT_LEFT] = IL_GROUP_ARITHMETIC,
                                 [IL_SHIFT_RIGHT] = IL_GROUP_ARITHMETIC,
                                 [IL_NEGATE] = IL_GROUP_ARITHMETIC,
                                 [IL_NOT] = IL_GROUP_ARITHMETIC,
                                 [IL_CONVERT] = IL_GROUP_ARITHMETIC,
                                 [IL_COMPARE] = IL_GROUP_ARITHMETIC,
                                 [IL_LOAD] = IL_GROUP_MEMORY,
                                 [IL_STORE] = IL_GROUP_MEMORY,
                                 [IL_COPY_OBJECT] = IL_GROUP_MEMORY,
                                 [IL_CLEAR_OBJECT] = IL_GROUP_MEMORY,
                                 [IL_COPY_BYTES] = IL_GROUP_MEMORY,
                                 [IL_FILL_BYTES] = IL_GROUP_MEMORY,
                                 [IL_STACK_ALLOCATE] = IL_GROUP_MEMORY,
                                 [IL_SIZE_OF] = IL_GROUP_MEMORY,
                                 [IL_LOAD_FIELD] = IL_GROUP_FIELD,
                                 [IL_FIELD_ADDRESS] = IL_GROUP_FIELD,
                                 [IL_STORE_FIELD] = IL_GROUP_FIELD,
                                 [IL_LOAD_STATIC] = IL_GROUP_STATIC,
                                 [IL_STATIC_ADDRESS] = IL_GROUP_STATIC,
                                 [IL_STORE_STATIC] = IL_GROUP_STATIC,
                                 [IL_NEW_ARRAY] = IL_GROUP_ARRAY,
                                 [IL_LENGTH] = IL_GROUP_ARRAY,
                                 [IL_LOAD_ELEMENT] = IL_GROUP_ARRAY,
                                 [IL_ELEMENT_ADDRESS] = IL_GROUP_ARRAY,
                                 [IL_STORE_ELEMENT] = IL_GROUP_ARRAY,
                                 [IL_CAST] = IL_GROUP_CAST,
                                 [IL_IS_INSTANCE] = IL_GROUP_CAST,
                                 [IL_BOX] = IL_GROUP_CAST,
                                 [IL_UNBOX] = IL_GROUP_CAST,
                                 [IL_UNBOX_VALUE] = IL_GROUP_CAST,
                                 [IL_CONSTRAINED] = IL_GROUP_PREFIX,
                                 [IL_READ_ONLY] = IL_GROUP_PREFIX,
                                 [IL_UNALIGNED] = IL_GROUP_PREFIX,
                                 [IL_VOLATILE] = IL_GROUP_PREFIX,
                                 [IL_FUNCTION_POINTER_CALL] = IL_GROUP_OTHER,
                                 [IL_EXOTIC] = IL_GROUP_OTHER,
                                 [IL_BRANCH_FALSE] = IL_GROUP_BRANCH,
                                 [IL_BRANCH_TRUE] = IL_GROUP_BRANCH,
                                 [IL_BRANCH_COMPARE] = IL_GROUP_BRANCH,
                                 [IL_SWITCH] = IL_GROUP_BRANCH,
                                 [IL_JUMP] = IL_GROUP_TRANSFER,
                                 [IL_LEAVE] = IL_GROUP_TRANSFER,
                                 [IL_RETURN] = IL_GROUP_TRANSFER,
                                 [IL_THROW] = IL_GROUP_TRANSFER,
                                 [IL_RETHROW] = IL_GROUP_TRANSFER,
                                 [IL_END_FILTER] = IL_GROUP_TRANSFER,
                                 [IL_END_HANDLER] = IL_GROUP_TRANSFER};

IlGroup il_group(IlOperation operation) {
  return groups[operation];
}

bool il_ends_block(IlOperation operation) {
  return groups[operation] == IL_GROUP_BRANCH || groups[operation] == IL_GROUP_TRANSFER;
}

bool il_has_target(IlOperation operation) {
  return (groups[operation] == IL_GROUP_BRANCH && operation != IL_SWITCH) || operation == IL_JUMP ||
         operation == IL_LEAVE;
}

static int64_t read_operand(Cursor *code, const IlEncoding *encoding) {
  switch (encoding->operand) {
  case OPERAND_INT8: return (int8_t)cursor_byte(code);
  case OPERAND_UINT8: return cursor_byte(code);
  case OPERAND_UINT16: return cursor_16(code);
  case OPERAND_INT32: return (int32_t)cursor_32(code);
  case OPERAND_TOKEN: return cursor_32(code);
  case OPERAND_INT64: return (int64_t)cursor_integer(code, 8);
  default: return encoding->implied_operand;
  }
}

/* Targets are left as offsets. */
static IlInstruction read_instruction(Arena *arena, const IlBody *body, Cursor *code) {
  uint32_t offset = (uint32_t)(code->at - body->code.at);
  uint8_t first = cursor_byte(code);
  const IlEncoding *encoding = &il_encodings[first == IL_PREFIX ? 0x100 + cursor_byte(code) : first];
  if (encoding->operation == IL_INVALID) cursor_fail(code, "an IL opcode is unknown");
  IlInstruction instruction = {offset,          encoding->operation,          encoding->detail,
                               encoding->flags, read_operand(code, encoding), NULL};
  if (il_has_target(instruction.operation)) instruction.operand += code->at - body->code.at;
  if (instruction.operation == IL_SWITCH) {
    Cursor table = cursor_take(code, (size_t)instruction.operand * 4);
    instruction.targets = NEW_ARRAY(arena, int, instruction.operand);
    for (int i = 0; i < instruction.operand; i++)
      instruction.targets[i] = (int)(cursor_32(&table) + (uint32_t)(code->at - body->code.at));
  }
  return instruction;
}

static int index_at(const IlBody *body, int64_t offset) {
  int low = 0, high = body->instructions.count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (body->instructions.items[middle].offset == offset) return middle;
    if (body->instructions.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  cursor_fail(&body->code, "IL refers to the middle of an instruction");
}

static int end_at(const IlBody *body, int64_t offset) {
  return offset == (int64_t)cursor_left(&body->code) ? body->instructions.count : index_at(body, offset);
}

static void read_clauses(Arena *arena, IlBody *body, Cursor section) {
  bool is_fat = cursor_byte(&section) & SECTION_FAT;
  size_t size = cursor_integer(&section, 3) & (is_fat ? 0xFFFFFF : 0xFF);
  size_t wide = is_fat ? 4 : 2, narrow = is_fat ? 4 : 1;
  for (size_t count = size / (is_fat ? 24 : 12); count; count--) {
    IlClause clause = {.kind = (ClauseKind)cursor_integer(&section, wide)};
    int64_t start = (int64_t)cursor_integer(&section, wide);
    clause.try_start = index_at(body, start);
    clause.try_end = end_at(body, start + (int64_t)cursor_integer(&section, narrow));
    start = (int64_t)cursor_integer(&section, wide);
    clause.handler_start = index_at(body, start);
    clause.handler_end = end_at(body, start + (int64_t)cursor_integer(&section, narrow));
    clause.caught = cursor_32(&section);
    if (clause.kind == CLAUSE_FILTER) clause.filter_start = index_at(body, clause.caught);
    LIST_PUSH(arena, body->clauses, clause);
  }
}

/* Returns whether a section of clauses follows the code. */
static bool read_header(Cursor *cursor, IlBody *body) {
  if ((cursor_peek(cursor) & 3) == HEADER_TINY) {
    body->code = cursor_take(cursor, cursor_byte(cursor) >> 2);
    return false;
  }
  uint32_t flags = cursor_32(cursor), size = cursor_32(cursor);
  body->locals = cursor_32(cursor);
  body->code = cursor_take(cursor, size);
  return flags & HEADER_MORE_SECTIONS;
}

size_t il_code_size(const Image *image, uint32_t address) {
  Cursor cursor = image_at(image, address);
  IlBody body = {0};
  read_header(&cursor, &body);
  return cursor_left(&body.code);
}

IlBody il_read(Arena *arena, const Image *image, uint32_t address) {
  Cursor cursor = image_at(image, address);
  IlBody body = {0};
  bool has_clauses = read_header(&cursor, &body);
  for (Cursor code = body.code; cursor_left(&code);)
    LIST_PUSH(arena, body.instructions, read_instruction(arena, &body, &code));
  if (!body.instructions.count || il_group(LIST_LAST(body.instructions).operation) != IL_GROUP_TRANSFER)
    cursor_fail(&body.code, "a method runs off its end");
  for (int i = 0; i < body.instructions.count; i++) {
    IlInstruction *instruction = &body.instructions.items[i];
    if (il_has_target(instruction->operation)) instruction->operand = index_at(&body, instruction->operand);
    for (int k = 0; instruction->targets && k < instruction->operand; k++)
      instruction->targets[k] = index_at(&body, instruction->targets[k]);
  }
  if (has_clauses) read_clauses(arena, &body, cursor_after(cursor, -cursor_left(&body.code) & 3));
  return body;
}
