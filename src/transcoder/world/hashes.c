#include "world/hashes.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

enum { MOST_KEY_DEPTH = 6 };

/* A record class mixes in the hash code of its System.Type, and asking for a private one is an ordered effect. */
static bool has_portable_hash(Program *program, Type *key, int depth) {
  Universe *universe = key->universe;
  if (type_is_scalar(key) || key == universe->string || key->kind == TYPE_ARRAY) return true;
  if (type_is(key, "System.Type")) return false;
  Method *hash = type_find_override(key, type_find_method(universe->object, "GetHashCode", 0));
  if (depth > MOST_KEY_DEPTH || !hash || hash->owner != key || type_find_method(key, "get_EqualityContract", 0) ||
      program_function(program, hash)->effects & EFFECT_ORDERED)
    return false;
  FieldList fields = type_fields(key);
  FOR_EACH (field, fields)
    if (!has_portable_hash(program, field->type, depth + 1)) return false;
  return true;
}

static bool is_fragile_table(Program *program, Type *type) {
  if (type_is(type, "System.Collections.Hashtable")) return true;
  bool is_table = strstr(type->name, "Dictionary") || strstr(type->name, "Set") || strstr(type->name, "Lookup");
  return is_table && type->kind == TYPE_CLASS && type->arguments.count && !strstr(type->name, "Sorted") &&
         !strstr(type->name, "Tree") && !has_portable_hash(program, type->arguments.items[0], 0);
}

static void refuse_private_hashes(Function *function) {
  for (int i = 0, count = function->blocks.count; i < count; i++) {
    Block *block = function->blocks.items[i];
    Instruction *hash = block->first;
    while (hash && !(hash->op == OP_NATIVE && text_equal(hash->text, "hyb::private_hash"))) hash = hash->next;
    if (!hash) continue;
    block_move_tail(hash, block_new(function));
    Builder builder = builder_at_end(block);
    builder.position = hash->position;
    build_unsupported(&builder, NULL, DIAGNOSTIC_LIBRARY,
                      "it needs the host's hash code of an object, or of a struct without GetHashCode")
        ->via = hash->via;
    build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
  }
  function_order_blocks(function);
}

void hashes_guard(Program *program) {
  bool is_needed = false;
  FOR_EACH (type, program->host_types)
    for (Type *base = type; base; base = type_base(base)) is_needed |= is_fragile_table(program, base);
  for (int i = 0; is_needed && i < program->reached.count; i++) refuse_private_hashes(program->reached.items[i]);
}
