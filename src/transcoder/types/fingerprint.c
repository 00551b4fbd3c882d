#include "types/fingerprint.h"

#include "metadata/encodings.h"
#include "support/checksum.h"
#include "types/members.h"
#include "types/spelling.h"
#include "types/types.h"

#include <inttypes.h>
#include <string.h>

/* The flags of a type that change what its code does: layout, sealed, and beforefieldinit (ECMA-335 II.23.1.15). */
enum { TELLING_TYPE_FLAGS = TYPE_FLAG_SEQUENTIAL | TYPE_FLAG_EXPLICIT | TYPE_FLAG_SEALED | 0x100000 };
enum { DEFAULT_PACKING = 8 }; /* as reflection may report it */

typedef struct {
  Assembly *assembly;
  IlBody body;
  Text text;
  int *numbers;    /* by instruction, from 1; 0 until it is met */
  LIST(int) order; /* the instructions, by number */
  StringList local_types;
  int *local_numbers; /* as `numbers` */
  int local_count;
} Listing;

static const IlEncoding *encoding_of(const Listing *listing, const IlInstruction *il) {
  const uint8_t *code = listing->body.code.at + il->offset;
  return &il_encodings[code[0] == IL_PREFIX ? 0x100 + code[1] : code[0]];
}

/* The mnemonic, without the operand that a short form has in it: ldloc.s, ldloc.2 and ldloc are all ldloc. */
static void add_mnemonic(Listing *listing, const char *mnemonic) {
  const char *suffix = strrchr(mnemonic, '.');
  bool is_short = suffix && suffix[1] && strchr("sm012345678", suffix[1]);
  text_add_bytes(&listing->text, mnemonic, is_short ? (size_t)(suffix - mnemonic) : strlen(mnemonic));
}

/* An empty endless loop has the number 0. */
static void add_successor(Listing *listing, int index) {
  int number = 0;
  for (int steps = 0; !number && steps < listing->body.instructions.count; steps++) {
    const IlInstruction *il = &listing->body.instructions.items[index];
    if (il->operation == IL_NOP || il->operation == IL_JUMP) {
      index = il->operation == IL_NOP ? index + 1 : (int)il->operand;
      continue;
    }
    if (!listing->numbers[index]) {
      LIST_PUSH(listing->text.arena, listing->order, index);
      listing->numbers[index] = listing->order.count;
    }
    number = listing->numbers[index];
  }
  text_print(&listing->text, " >%d", number);
}

static void add_local(Listing *listing, int64_t index) {
  if (index >= listing->local_types.count) cursor_fail(&listing->body.code, "a local is out of range");
  if (!listing->local_numbers[index]) {
    listing->local_numbers[index] = ++listing->local_count;
    text_print(&listing->text, " %s", listing->local_types.items[index]);
  }
  text_print(&listing->text, " %d", listing->local_numbers[index]);
}

static void add_bytes(Listing *listing, Cursor bytes) {
  text_print(&listing->text, " %" PRIu64, checksum_of(bytes.at, cursor_left(&bytes)));
}

static void add_token(Listing *listing, Token token) {
  Assembly *assembly = listing->assembly;
  text_print(&listing->text, " %s", spell_operand(assembly, token));
  if (TOKEN_TABLE(token) != TABLE_FIELD) return;
  if (!(metadata_cell(assembly->metadata, token, FIELD_FLAGS) & FIELD_FLAG_HAS_DATA)) return;
  Field *field = member_resolve_field(&(Scope){.assembly = assembly}, token);
  if (field) add_bytes(listing, field_data(field));
}

static void add_operand(Listing *listing, const IlInstruction *il) {
  switch (il->operation) {
  case IL_LOAD_ARGUMENT:
  case IL_ARGUMENT_ADDRESS:
  case IL_STORE_ARGUMENT:
  case IL_CONSTANT: text_print(&listing->text, " %" PRId64, il->operand); break;
  case IL_LOAD_LOCAL:
  case IL_LOCAL_ADDRESS:
  case IL_STORE_LOCAL: add_local(listing, il->operand); break;
  case IL_STRING: add_bytes(listing, metadata_user_string(listing->assembly->metadata, (Token)il->operand)); break;
  case IL_SWITCH:
    for (int i = 0; i < il->operand; i++) add_successor(listing, il->targets[i]);
    break;
  case IL_FUNCTION_POINTER_CALL: break; /* what is on the stack has the types of its signature */
  default:
    if (il_has_target(il->operation))
      add_successor(listing, (int)il->operand);
    else if (encoding_of(listing, il)->operand == OPERAND_TOKEN)
      add_token(listing, (Token)il->operand);
  }
}

static void add_instruction(Listing *listing, int index) {
  const IlInstruction *il = &listing->body.instructions.items[index];
  text_add(&listing->text, "\n");
  add_mnemonic(listing, encoding_of(listing, il)->mnemonic);
  add_operand(listing, il);
  if (il_group(il->operation) != IL_GROUP_TRANSFER) add_successor(listing, index + 1);
  FOR_EACH (clause, listing->body.clauses)
    if (index >= clause.try_start && index < clause.try_end) text_print(&listing->text, " try%d", clause_index);
}

uint64_t fingerprint_method(const Method *method) {
  Assembly *assembly = method->owner->assembly;
  Arena *scratch = arena_open_scratch(assembly->universe->arena);
  Listing listing = {.assembly = assembly, .text.arena = scratch};
  listing.body = il_read(scratch, &assembly->image, method_address(method));
  listing.numbers = NEW_ARRAY(scratch, int, listing.body.instructions.count);
  listing.local_types = spell_locals(assembly, listing.body.locals);
  listing.local_numbers = NEW_ARRAY(scratch, int, listing.local_types.count);
  add_successor(&listing, 0);
  FOR_EACH (clause, listing.body.clauses) {
    text_print(&listing.text, " handler%d", (int)clause.kind);
    add_successor(&listing, clause.handler_start);
  }
  FOR_EACH (index, listing.order) add_instruction(&listing, index);
  uint64_t fingerprint = checksum_of(listing.text.bytes, listing.text.length);
  arena_close_scratch(scratch);
  return fingerprint;
}

static uint32_t owned_cell(const Metadata *metadata, TableId table, int owner_column, Token owner, int column) {
  TokenRange rows = metadata_find(metadata, table, owner_column, owner);
  return rows.first < rows.end ? metadata_cell(metadata, rows.first, column) : 0;
}

static void add_struct_fields(Text *text, Type *type) {
  const Metadata *metadata = type->assembly->metadata;
  uint32_t size = owned_cell(metadata, TABLE_CLASS_LAYOUT, CLASS_LAYOUT_OWNER, type->token, CLASS_LAYOUT_SIZE);
  uint32_t packing = owned_cell(metadata, TABLE_CLASS_LAYOUT, CLASS_LAYOUT_OWNER, type->token, CLASS_LAYOUT_PACKING);
  text_print(text, " %u %u", size, packing ? packing : DEFAULT_PACKING);
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields)
    text_print(text, "\n%s %s %u", field->name, spell_signature(type->assembly, field->token),
               owned_cell(metadata, TABLE_FIELD_LAYOUT, FIELD_LAYOUT_FIELD, field->token, FIELD_LAYOUT_OFFSET));
}

uint64_t fingerprint_type(Type *definition) {
  Assembly *assembly = definition->assembly;
  Text text = {.arena = assembly->universe->arena};
  Token base = metadata_cell(assembly->metadata, definition->token, TYPE_BASE);
  text_print(&text, "%u %s", definition->flags & TELLING_TYPE_FLAGS, TOKEN_ROW(base) ? spell_type(assembly, base) : "");
  if (type_is_value(definition)) add_struct_fields(&text, definition);
  return checksum_of(text.bytes, text.length);
}
