#include "world/loop_facts.h"

#include "ir/builder.h"

bool loop_facts_answer(Function *function, LoopFact fact, int answer) {
  bool has_asked = false;
  FOR_EACH_IN_FUNCTION (question, function) {
    if (question->op != OP_LOOP_FACT || question->integer != fact) continue;
    Builder builder = builder_before(question);
    instruction_replace(question, build_constant(&builder, question->type, answer));
    has_asked = true;
  }
  if (has_asked) function_find_users(function);
  return has_asked;
}
