#include "warnings/warnings.h"

void warnings_report(Program *program) {
  host_handlers_report(program);
  races_report(program);
  FOR_EACH (entry, program->entry_points) {
    block_loops_check(entry);
    if (entry->is_block_variant) continue;
    barriers_report(entry);
    if (program->options.gives_hints) hints_report_strides(entry);
  }
  FOR_EACH (function, program->reached) {
    if (program->options.gives_hints && !function->is_library) hints_report_doubles(function);
  }
}
