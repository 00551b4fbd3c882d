#include "world/hashes.h"

#include "analysis/effects.h"
#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

enum { MOST_KEY_DEPTH = 6 };

/* Asking for a private hash code is an ordered effect. */
static bool may_hash_privately(Program *program, Method *hash) {
  return program_function(program, hash)->effects & EFFECT_ORDERED;
}

/* Whether the host may put in the place a subclass or a comparer that hashes privately. */
static bool has_private_override(Program *program, Type *place, Method *declared) {
  FOR_EACH (type, program->host_types) {
    if (type == place || !type_is_concrete(type) || !type_is_assignable(type, place)) continue;
    bool hands_on = type_is(type, "System.Collections.Generic.ReferenceEqualityComparer") ||
                    type_is(type, "System.Collections.Generic.DelegateEqualityComparer`1");
    if (type->assembly->is_library && !hands_on) continue;
    Method *hash = type_find_override(type, declared);
    if (hash && program_function(program, hash)->state == FUNCTION_READY && may_hash_privately(program, hash))
      return true;
  }
  return false;
}

static bool has_portable_hash(Program *program, Type *key, int depth) {
  Universe *universe = key->universe;
  if (type_is_scalar(key) || key == universe->string || type_is_system_type(key)) return true;
  if (type_needs_box(key)) return false;
  Method *declared = type_find_method(universe->object, "GetHashCode", 0), *hash = type_find_override(key, declared);
  if (depth > MOST_KEY_DEPTH || !hash || hash->owner != key || may_hash_privately(program, hash) ||
      (!type_is_final(key) && has_private_override(program, key, declared)))
    return false;
  FieldList fields = type_fields(key);
  FOR_EACH (field, fields)
    if (!has_portable_hash(program, field->type, depth + 1)) return false;
  return true;
}

static bool is_fragile_table(Program *program, Type *type) {
  if (type_is(type, "System.Collections.Hashtable")) return true;
  bool is_table = strstr(type->name, "Dictionary") || strstr(type->name, "Set") || strstr(type->name, "Lookup");
  if (!is_table || type->kind != TYPE_CLASS || !type->arguments.count || strstr(type->name, "Sorted") ||
      strstr(type->name, "Tree"))
    return false;
  /* The first type argument of these is not always the key. Their base class is asked too. */
  if (text_starts_with(type->full_name, "System.Collections.Frozen.") && type_base(type) != type->universe->object)
    return false;
  Type *key = type->arguments.items[0];
  Type *comparer =
      type_instantiate_with(universe_core_type(key->universe, "System.Collections.Generic.IEqualityComparer`1"), key);
  return !has_portable_hash(program, key, 0) ||
         has_private_override(program, comparer, type_find_method(comparer, "GetHashCode", 1));
}

static bool is_or_extends_fragile_table(Program *program, Type *type) {
  for (; type; type = type_base(type))
    if (is_fragile_table(program, type)) return true;
  return false;
}

static bool is_private_hash(const Instruction *instruction) {
  return instruction_is_intrinsic(instruction, INTRINSIC_PRIVATE_HASH);
}

static void refuse_private_hashes(Function *function) {
  int block_count = function->blocks.count;
  for (int i = 0; i < block_count; i++) {
    Block *block = function->blocks.items[i];
    Instruction *hash = block->first;
    while (hash && !is_private_hash(hash)) hash = hash->next;
    if (!hash) continue;
    block_move_tail(hash, block_new(function));
    Builder builder = builder_at_end(block);
    builder.position = hash->position;
    build_unsupported(&builder, NULL, DIAGNOSTIC_PARTIAL,
                      "it needs the host's hash code of an object, or of a struct without GetHashCode")
        ->via = hash->via;
    build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
  }
  if (function->blocks.count == block_count) return;
  function_order_blocks(function);
  remove_dead_code(function);
}

/* A parameter or field through which a kernel only hands a table out does not count. */
static bool may_use_hosts_table(Program *program, Function *kernel) {
  Arena *scratch = arena_open_scratch(program->arena);
  MemoryUse use = memory_analyse(scratch, kernel);
  bool uses = false;
  FOR_EACH (access, use.accesses) {
    const Field *field = place_is_host(access.place) ? access.place->field : NULL;
    if (uses || !field || !field->token || field->owner->kind != TYPE_CLASS) continue;
    uses = is_or_extends_fragile_table(program, field->owner);
    /* A user's table may have any name. */
    TypeList interfaces = field->owner->assembly->is_library ? (TypeList){0} : type_interfaces(field->owner);
    FOR_EACH (interface, interfaces) uses |= is_fragile_table(program, interface);
  }
  arena_close_scratch(scratch);
  return uses;
}

static bool may_use_hosts_tables(Program *program) {
  bool may_be_passed = false;
  FOR_EACH (type, program->host_types) may_be_passed |= is_or_extends_fragile_table(program, type);
  if (!may_be_passed) return false;
  effects_solve(program);
  FOR_EACH (function, program->reached) function_find_loops(function);
  FOR_EACH (entry, program->entry_points)
    if (may_use_hosts_table(program, entry->function)) return true;
  return false;
}

/* The host must hash these again. */
static void mark_made_tables(Program *program) {
  TypeList made = {0};
  bool hashes_privately = false;
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function) {
      hashes_privately |= is_private_hash(instruction);
      if (instruction->op == OP_NEW_OBJECT) LIST_PUSH(program->arena, made, instruction->type);
    }
  }
  FOR_EACH (type, made)
    if (hashes_privately && is_or_extends_fragile_table(program, type))
      map_add_pair(program->arena, &program->privately_hashed, type, NULL);
}

void hashes_guard(Program *program) {
  bool is_needed = may_use_hosts_tables(program);
  for (int i = 0; is_needed && i < program->reached.count; i++) refuse_private_hashes(program->reached.items[i]);
  mark_made_tables(program);
}
