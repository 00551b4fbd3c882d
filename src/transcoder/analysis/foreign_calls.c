#include "analysis/foreign_calls.h"

void foreign_calls_list(Program *program) {
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (call, function)
      if (instruction_is_foreign(call))
        LIST_PUSH(program->arena, program->foreign_calls, ((ForeignCall){call, function}));
  }
}
