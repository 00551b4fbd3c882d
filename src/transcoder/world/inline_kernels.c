#include "world/inline_kernels.h"

#include "import/import.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"
#include "world/delegate_flow.h"

typedef struct {
  const char *class_name, *method_name;
  const char *kind; /* in the kernel's name */
} Launcher;

/* The rest follows from the overload: the delegate's parameters are the indices of a loop, a type argument is the
 * result, and a CancellationToken makes the kernel cancellable. */
static const Launcher launchers[] = {
    {OUR_NAMESPACE ".InlineKernels", "For", "For"},
    {OUR_NAMESPACE ".InlineKernels", "Run", "Run"},
    {OUR_NAMESPACE ".InlineKernels", "ForAsync", "For"},
    {OUR_NAMESPACE ".InlineKernels", "RunAsync", "Run"},
};

static const Launcher *find_launcher(const Method *method) {
  for (int i = 0; i < COUNT_OF(launchers); i++)
    if (text_equal(method->name, launchers[i].method_name) && type_is(method->owner, launchers[i].class_name))
      return &launchers[i];
  return NULL;
}

static bool is_launcher(const Method *method) {
  return find_launcher(method) != NULL;
}

bool inline_kernels_are_launched(const Universe *universe) {
  for (int i = 0; i < COUNT_OF(launchers); i++)
    if (universe_users_name_type(universe, launchers[i].class_name)) return true;
  return false;
}

/* Only C# names a lambda after the method that it is written in. */
static bool is_anonymous(const Method *method) {
  return method->name[0] != '<' && (type_is_closure(method->owner) || text_starts_with(method->name, "_Lambda$"));
}

static EntryPoint describe(DelegateArgument argument) {
  EntryPoint entry = {.inline_kind = find_launcher(argument.callee)->kind,
                      .has_result = argument.callee->arguments.count > 0,
                      .delegate = argument.delegate.type};
  if (argument.delegate.maker != argument.caller) entry.doubt = DOUBT_PASSED_ON;
  if (argument.is_pooled) entry.doubt = DOUBT_POOLED;
  FOR_EACH (type, argument.callee->parameters)
    entry.is_cancellable |= type_is(type, "System.Threading.CancellationToken");
  return entry;
}

EntryPointList inline_kernels_find(Program *program, HostCode *host) {
  EntryPointList kernels = {0};
  if (!inline_kernels_are_launched(program->universe)) return kernels;
  Arena *scratch = arena_open_scratch(program->arena);
  Map known[2][2] = {0}; /* by method: with a result or not, and with a token or not */
  DelegateArguments arguments = delegate_flow_find(scratch, host, is_launcher);
  FOR_EACH (argument, arguments) {
    EntryPoint launched = describe(argument);
    MethodList methods = host_code_targets(scratch, host, argument.delegate);
    FOR_EACH (method, methods) {
      Map *alike = &known[launched.has_result][launched.is_cancellable];
      EntryPoint **entry = (EntryPoint **)map_place_pair(scratch, alike, method, NULL);
      if (!*entry) {
        *entry = NEW(program->arena, EntryPoint);
        **entry = launched;
        (*entry)->method = method;
        (*entry)->named_after = is_anonymous(method) ? argument.delegate.maker : method;
        (*entry)->made_at = import_position_at(argument.delegate.maker, argument.offset);
        LIST_PUSH(program->arena, kernels, *entry);
      }
      if (launched.doubt < (*entry)->doubt) (*entry)->doubt = launched.doubt;
    }
  }
  arena_close_scratch(scratch);
  return kernels;
}
