#include "world/directions.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/report.h"

static uint32_t marks_of(const Method *method, int parameter) {
  Token row = method_parameter_row(method, parameter + method_drops_this(method));
  uint32_t flags = row ? metadata_cell(method->owner->assembly->metadata, row, PARAMETER_FLAGS) : 0;
  return flags & (PARAMETER_FLAG_IN | PARAMETER_FLAG_OUT);
}

/* The type of the elements of an array or a span; else null. */
static Type *element_of(const Type *type) {
  if (type_is_span(type)) return type->arguments.items[0];
  return type->kind == TYPE_ARRAY ? type->element : NULL;
}

/* Where a header hides what is done with an address, it is most likely what the user says. A resident array's data,
 * which an object leads to as neither a field nor an array, has no direction. */
static bool is_seen_through(const Access *access, const Instruction *parameter) {
  const Place *place = access->place;
  if (place->origin->kind != ORIGIN_PARAMETER || place->origin->instruction->integer != parameter->integer)
    return false;
  Type *element = element_of(parameter->type);
  if (!access->is_certain && element && !type_layout(element)->has_pointers &&
      (place->field || (place->element && !elements_may_overlap(place->element, element))))
    return false;
  return (access->is_certain || !access->is_atomic) &&
         (parameter->type->kind != TYPE_CLASS || place->field || place->element);
}

static void check_input(EntryPoint *entry, const MemoryUse *use, const Instruction *parameter, bool is_marked) {
  const Access *write = NULL;
  FOR_EACH (access, use->accesses)
    if (access.is_write && is_seen_through(&access, parameter) && (!write || (access.is_certain && !write->is_certain)))
      write = &use->accesses.items[access_index];
  if (!write) entry->access[parameter->integer] |= HYB_ACCESS_READ_ONLY;
  if (write && is_marked)
    report_in(entry->function, write->position, DIAGNOSTIC_WRITES_IN, "'%s' is marked [In], but this %s it",
              parameter->text, write->is_certain ? "writes to" : "may write to");
}

static void report_output(const EntryPoint *entry, const Instruction *parameter, const Position *position,
                          bool is_write) {
  report_in(entry->function, position, DIAGNOSTIC_READS_OUT, "'%s' is marked [Out], but this %s the host's values",
            parameter->text, is_write ? "is not certain to store all of it, and what is skipped keeps" : "reads");
}

static void check_listed_output(EntryPoint *entry, const Instruction *parameter) {
  const ArrayAccess *first = NULL;
  bool must_write = false;
  FOR_EACH (listed, entry->array_accesses) {
    if (listed.access.parameter != parameter->integer) continue;
    must_write |= listed.access.kind == HYB_MUST_WRITE;
    if (!first) first = &entry->array_accesses.items[listed_index];
  }
  if (first && (first->access.kind == HYB_MAY_READ || !must_write))
    report_output(entry, parameter, first->position, first->access.kind != HYB_MAY_READ);
  else
    entry->access[parameter->integer] |= HYB_ACCESS_MARKED_OUT;
}

/* Nothing is proved of it, so it is reported where the kernel first comes to numbers in it. */
static void check_unlisted_output(const EntryPoint *entry, const MemoryUse *use, const Instruction *parameter) {
  FOR_EACH (access, use->accesses) {
    const Place *place = access.place;
    if (!is_seen_through(&access, parameter) || place->field ||
        (place->element && type_layout(place->element)->has_references))
      continue;
    report_output(entry, parameter, access.position, access.is_write);
    return;
  }
}

static void check_output(EntryPoint *entry, const MemoryUse *use, const Instruction *parameter) {
  const Function *kernel = entry->function;
  int access = entry->access[parameter->integer];
  if (!(access & HYB_ACCESS_WRITTEN))
    report_in(kernel, kernel->position, DIAGNOSTIC_UNWRITTEN_OUT, "'%s' is marked [Out], but nothing writes to it",
              parameter->text);
  if (access & HYB_ACCESS_WRITTEN && access & HYB_ACCESS_LISTED && element_of(parameter->type))
    check_listed_output(entry, parameter);
  else
    check_unlisted_output(entry, use, parameter);
}

void directions_check(EntryPoint *entry, const MemoryUse *use) {
  FOR_EACH (parameter, entry->function->parameters) {
    bool is_declared = !entry->inline_kind && parameter_index < entry->function->parameters.count - entry->has_result;
    uint32_t marks = is_declared ? marks_of(entry->method, parameter_index) : 0;
    /* C#'s `in` and `out` set the same flags, but say nothing about what the reference leads to. */
    bool is_marked = parameter->type->kind != TYPE_REFERENCE;
    if (marks == PARAMETER_FLAG_IN || type_is(parameter->type, "System.ReadOnlySpan`1"))
      check_input(entry, use, parameter, is_marked && marks == PARAMETER_FLAG_IN);
    if (marks == PARAMETER_FLAG_OUT && is_marked) check_output(entry, use, parameter);
  }
}
