/* call_sites.c: gives each virtual or delegate call a dispatcher with only the cases that can reach it. Calls with the
 * same cases share one. */
#include "world/world.h"

#include "passes/clone.h"
#include "types/hierarchy.h"

typedef LIST(const void *) CaseList; /* classes, or the functions that delegates run */

struct CallSite {
  Instruction *call;
  const FlowSet *receiver;
  CaseList cases;
  int member_count, candidate_count; /* that the cases were chosen from; -1 at first */
};

bool call_sites_add(World *world, Instruction *call) {
  const Function *callee = call->callee;
  if (world->is_closed || !(function_has_own_cases(callee) || callee->kind == FUNCTION_FORMAT)) return false;
  CallSite *site = NEW(world->flow.arena, CallSite);
  *site = (CallSite){call, class_flow_of(&world->flow, OPERAND(call, instruction_first_argument(call))), {0}, -1, -1};
  LIST_PUSH(world->flow.arena, world->call_sites, site);
  return true;
}

static bool may_arrive(const CallSite *site, Type *type, const Function *target) {
  /* Each item of a list has one target. */
  if (target && target->kind == FUNCTION_INVOKE_ALL && site->call->block->function->kind == FUNCTION_INVOKE_ALL)
    return false;
  bool is_member = !site->receiver;
  for (int i = 0; !is_member && i < site->receiver->members.count; i++) {
    FlowMember member = site->receiver->members.items[i];
    is_member = member.is_exact ? member.type == type && member.target == target : type_passes_test(type, member.type);
  }
  return is_member && type_passes_test(type, site->call->callee->subject);
}

static Function *dispatcher_for(World *world, const Function *model, CaseList cases) {
  Arena *arena = world->flow.arena;
  LIST_PUSH(arena, cases, model->method);
  if (model->kind == FUNCTION_FORMAT) LIST_PUSH(arena, cases, model->name); /* several have one method */
  Function **known = (Function **)map_place(arena, &world->dispatchers, (const void *)cases.items,
                                            (size_t)cases.count * sizeof *cases.items);
  if (*known) return *known;
  Function *dispatcher = *known = clone_declaration(model);
  dispatcher->kind = model->kind;
  FOR_EACH (parameter, model->parameters) clone_parameter(dispatcher, parameter);
  FOR_EACH (item, cases) map_add_pair(arena, &world->cases, dispatcher, item);
  map_add_pair(arena, &world->cases, dispatcher, NULL);
  world_build_dispatcher(world, dispatcher);
  return dispatcher;
}

static void update(World *world, CallSite *site) {
  Instruction *call = site->call;
  bool is_virtual = call->callee->kind != FUNCTION_INVOKE, is_first = site->member_count < 0;
  int case_count = site->cases.count, member_count = site->receiver ? site->receiver->members.count : 0;
  if (site->member_count != member_count) site->cases.count = site->candidate_count = 0;
  site->member_count = member_count;
  for (int count = is_virtual ? world->objects.count : world->program->delegate_targets.count;
       site->candidate_count < count; site->candidate_count++) {
    DelegateTarget candidate = is_virtual ? (DelegateTarget){.type = world->objects.items[site->candidate_count]}
                                          : world->program->delegate_targets.items[site->candidate_count];
    if (may_arrive(site, candidate.type, candidate.function))
      LIST_PUSH(world->flow.arena, site->cases, is_virtual ? (const void *)candidate.type : candidate.function);
  }
  if (!is_first && site->cases.count == case_count) return;
  call->callee = dispatcher_for(world, call->callee, site->cases);
  world_add_function(world, call->callee);
  class_flow_add(&world->flow, call);
  world->growth++;
}

void call_sites_update(World *world) {
  class_flow_solve(&world->flow);
  FOR_EACH (site, world->call_sites) update(world, site);
}

bool call_sites_own(const World *world, const Function *dispatcher) {
  return map_get_pair(&world->cases, dispatcher, NULL) != NULL;
}

bool call_sites_allow(const World *world, const Function *dispatcher, const void *item) {
  return !call_sites_own(world, dispatcher) || map_get_pair(&world->cases, dispatcher, item);
}
