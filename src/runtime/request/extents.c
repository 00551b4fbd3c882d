/* An access is a system of affine rows, its offset and then its conditions, over a box of variables. Two steps, neither
 * of which changes the set of offsets, take it apart. Variables that count like the digits of one number become that
 * number, as threadIdx, blockIdx and the counter of a grid-stride loop do. A condition on one variable shrinks the box.
 * The offsets are known exactly if no condition is left. */
#include "request/extents.h"

#include <stdlib.h>

enum { MOST_ROWS = 1 + HYB_MOST_CONDITIONS, MOST_VARIABLES = 16 };

typedef struct {
  int32_t number;
  int64_t count; /* it takes the values from 0 to count - 1 */
  int64_t factors[MOST_ROWS];
} Variable;

typedef struct {
  int32_t row_count, variable_count;
  bool is_exact, is_empty;
  int64_t constants[MOST_ROWS];
  Variable variables[MOST_VARIABLES];
} System;

#define FOR_EACH_VARIABLE(name, system)                                                                                \
  for (Variable *name = (system)->variables; name < (system)->variables + (system)->variable_count; name++)

static bool add_row(System *system, const Affine *row) {
  if (!row->is_known || system->variable_count + row->count > MOST_VARIABLES) return false;
  for (const AffineTerm *term = row->terms; term < row->terms + row->count; term++) {
    Variable *variable = system->variables, *end = variable + system->variable_count;
    while (variable < end && variable->number != term->number) variable++;
    if (variable == end)
      system->variables[system->variable_count++] = (Variable){term->number, (int64_t)term->last + 1, {0}};
    variable->factors[system->row_count] = term->factor;
    system->is_exact &= term->is_free;
  }
  system->constants[system->row_count++] = row->constant;
  return true;
}

/* The variable now counts from what was `first`, upward or downward. */
static void restart(System *system, Variable *variable, int64_t first, int64_t direction) {
  for (int32_t row = 0; row < system->row_count; row++) {
    system->constants[row] += variable->factors[row] * first;
    variable->factors[row] *= direction;
  }
}

/* Turns each variable so that its first factor is positive, and drops those that make no difference. */
static void normalise(System *system) {
  for (int32_t i = system->variable_count - 1; i >= 0; i--) {
    Variable *variable = &system->variables[i];
    int32_t row = 0;
    while (row < system->row_count && variable->factors[row] == 0) row++;
    if (row == system->row_count || variable->count == 1)
      *variable = system->variables[--system->variable_count];
    else if (variable->factors[row] < 0)
      restart(system, variable, variable->count - 1, -1);
  }
}

static bool merge_digits(System *system) {
  FOR_EACH_VARIABLE(low, system) {
    FOR_EACH_VARIABLE(high, system) {
      int32_t row = 0;
      while (row < system->row_count && high->factors[row] == low->factors[row] * low->count) row++;
      if (row < system->row_count) continue;
      low->count *= high->count;
      high->count = 1;
      return true;
    }
  }
  return false;
}

static int64_t row_extreme(System *system, int32_t row, bool is_highest) {
  int64_t value = system->constants[row];
  FOR_EACH_VARIABLE(variable, system)
  if ((variable->factors[row] > 0) == is_highest) value += variable->factors[row] * (variable->count - 1);
  return value;
}

/* Takes from each variable the values for which the condition cannot hold. Returns whether there were any. */
static bool narrow(System *system, int32_t row, int64_t highest) {
  bool has_changed = false;
  FOR_EACH_VARIABLE(variable, system) {
    int64_t factor = variable->factors[row], count = factor == 0 ? variable->count : highest / llabs(factor) + 1;
    if (count >= variable->count) continue;
    if (factor > 0) restart(system, variable, variable->count - count, 1);
    variable->count = count;
    has_changed = true;
  }
  return has_changed;
}

static bool settle_condition(System *system) {
  for (int32_t row = 1; row < system->row_count; row++) {
    int64_t highest = row_extreme(system, row, true);
    system->is_empty = highest < 0;
    if (system->is_empty) return false;
    if (row_extreme(system, row, false) >= 0) {
      int32_t last = --system->row_count;
      system->constants[row] = system->constants[last];
      FOR_EACH_VARIABLE(variable, system) variable->factors[row] = variable->factors[last];
      return true;
    }
    int32_t variable_count = 0;
    FOR_EACH_VARIABLE(variable, system) variable_count += variable->factors[row] != 0;
    if (variable_count == 1) return narrow(system, row, highest);
  }
  return false;
}

static bool solve(System *system, const HybArrayAccess *access, const Affine *values) {
  system->row_count = system->variable_count = 0;
  system->is_exact = true;
  system->is_empty = false;
  if (!add_row(system, &values[access->offset])) return false;
  system->constants[0] += access->displacement;
  for (int32_t i = 0; i < access->condition_count; i++)
    system->is_exact &= add_row(system, &values[access->conditions[i]]);
  do {
    normalise(system);
  } while (merge_digits(system) || settle_condition(system));
  return true;
}

bool extent_possible(const HybArrayAccess *access, const Affine *values, Extent *extent) {
  System system;
  if (!solve(&system, access, values)) return false;
  int64_t start = row_extreme(&system, 0, false);
  *extent = (Extent){start, system.is_empty ? 0 : row_extreme(&system, 0, true) + access->size - start, 0, 1};
  return true;
}

/* Runs that touch are one run. */
static void close_gaps(Extent *extent) {
  if (extent->stride > extent->width) return;
  *extent = (Extent){extent->start, extent->width + extent->stride * (extent->count - 1), 0, 1};
}

bool extent_exact(const HybArrayAccess *access, const Affine *values, Extent *extent) {
  System system;
  if (!solve(&system, access, values) || !system.is_exact || system.is_empty || system.row_count > 1) return false;
  *extent = (Extent){system.constants[0], access->size, 0, 1};
  while (system.variable_count > 0) {
    Variable *finest = system.variables;
    FOR_EACH_VARIABLE(variable, &system)
    if (variable->factors[0] < finest->factors[0]) finest = variable;
    if (extent->count > 1) return false;
    extent->stride = finest->factors[0];
    extent->count = finest->count;
    close_gaps(extent);
    *finest = system.variables[--system.variable_count];
  }
  return true;
}

bool extent_join(Extent *first, const Extent *second) {
  int64_t distance = second->start - first->start;
  if (first->stride != second->stride || first->count != second->count || distance < 0 || distance > first->width)
    return false;
  if (distance + second->width > first->width) first->width = distance + second->width;
  close_gaps(first);
  return true;
}
