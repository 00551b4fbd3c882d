#include "ir/target.h"

Target target_of(const Flavor *flavor) {
  if (flavor->is_gpu)
    return (Target){.is_gpu = true, .has_constant_memory = true, .has_nvcc_faults = true, .can_show_locals = true};
  bool has_gangs = flavor->vector_bytes > 0;
  return (Target){.has_gangs = has_gangs, .has_vectors = true, .can_check_races = true, .can_show_locals = !has_gangs};
}
