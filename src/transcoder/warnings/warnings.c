#include "warnings/warnings.h"

#include "world/report.h"

static void report_idle_outputs(const EntryPoint *entry) {
  const Function *kernel = entry->function;
  FOR_EACH (parameter, kernel->parameters)
    if ((entry->access[parameter_index] & (HYB_ACCESS_IN | HYB_ACCESS_OUT | HYB_ACCESS_WRITTEN)) == HYB_ACCESS_OUT)
      report_in(kernel, kernel->position, DIAGNOSTIC_UNWRITTEN_OUT, "'%s' is marked [Out], but nothing writes to it",
                parameter->text);
}

void warnings_report(Program *program) {
  FOR_EACH (entry, program->entry_points) {
    block_loops_check(entry);
    if (entry->is_block_variant) continue;
    report_idle_outputs(entry);
    barriers_report(entry);
    if (program->options.gives_hints) hints_report_strides(entry);
  }
  FOR_EACH (function, program->reached) {
    if (program->options.gives_hints && !function->is_library) hints_report_doubles(function);
    native_layouts_assert(function);
  }
}
