#include "pass_table.h"

#include "analysis/alignment.h"
#include "analysis/foreign_calls.h"
#include "checking/checking.h"
#include "import/import.h"
#include "passes/growth.h"
#include "passes/lock_bodies.h"
#include "passes/passes.h"
#include "passes/processor_tests.h"
#include "passes/refusals.h"
#include "passes/retry_loops.h"
#include "passes/splitting.h"
#include "passes/watches.h"
#include "tuning/tuning.h"
#include "vectorise/vectorise.h"
#include "warnings/warnings.h"
#include "workarounds/workarounds.h"
#include "world/block_kernels.h"
#include "world/captures.h"
#include "world/closing.h"
#include "world/garbage.h"
#include "world/local_heaps.h"
#include "world/planning.h"
#include "world/polls.h"
#include "world/serial_loops.h"
#include "world/stand_in.h"
#include "world/static_constructors.h"
#include "world/stops.h"
#include "world/trace_ids.h"
#include "world/unsupported.h"
#include "world/wrappers.h"

static const Pass passes[] = {
    {STAGE_IMPORT, "import", .on_function = import_function},

    /* Each runs only when all before it have nothing left to do, so dead code is gone before its callees are read. */
    {STAGE_SIMPLIFY, "trim dead ends", .simplify = trim_dead_ends},
    {STAGE_SIMPLIFY, "promote slots", .simplify = promote_slots},
    {STAGE_SIMPLIFY, "simplify graph", .simplify = simplify_graph},
    {STAGE_SIMPLIFY, "fold instructions", .simplify = fold_instructions},
    {STAGE_SIMPLIFY, "remove dead code", .simplify = remove_dead_code},
    {STAGE_SIMPLIFY, "fold processor tests", .simplify = fold_processor_tests},
    {STAGE_SIMPLIFY, "reduce throws", .simplify = reduce_throws},
    {STAGE_SIMPLIFY, "answer estimates", .simplify = answer_estimates},
    {STAGE_SIMPLIFY, "inline calls", .simplify = inline_calls},
    {STAGE_SIMPLIFY, "open critical sections", .simplify = open_critical_sections},
    {STAGE_SIMPLIFY, "replace retry loops", .simplify = replace_retry_loops},
    {STAGE_SIMPLIFY, "dissolve objects", .simplify = dissolve_objects},
    {STAGE_SIMPLIFY, "specialise library loops", .simplify = specialise_library_loops},
    {STAGE_SIMPLIFY, "remove closures", .simplify = remove_closures},
    {STAGE_SIMPLIFY, "merge conditions", .simplify = merge_conditions},
    {STAGE_SIMPLIFY, "place on stack", .simplify = place_on_stack},
    {STAGE_SIMPLIFY, "check layouts", .simplify = check_layouts},

    {STAGE_FINISH, "cut at refusals", .on_function = cut_at_refusals},
    {STAGE_FINISH, "evaluate partially", .on_function = evaluate_partially},
    {STAGE_FINISH, "split long function", .on_function = split_long_function},

    {STAGE_WORLD, "wrap entry points", .on_program = wrappers_add},
    {STAGE_WORLD, "close world", .on_program = world_close},
    {STAGE_WORLD, "check captures", .on_program = captures_check, .only_reads = true},
    {STAGE_WORLD, "remove constructor checks", .on_program = static_constructors_remove_checks},
    {STAGE_WORLD, "report unsupported code", .on_program = unsupported_report},
    {STAGE_WORLD, "report missing .NET", .on_program = stand_in_report, .only_reads = true},
    {STAGE_WORLD, "find block kernels", .on_program = block_kernels_find},
    {STAGE_WORLD, "supply trace ids", .on_program = trace_ids_supply},
    {STAGE_WORLD, "separate stoppable kernels", .on_program = stops_separate_kernels},
    {STAGE_WORLD, "plan launches", .on_program = plan_launches},
    {STAGE_WORLD, "warn", .on_program = warnings_report, .only_reads = true},
    {STAGE_WORLD, "report unsupported plans", .on_program = unsupported_report_added},
    {STAGE_WORLD, "assert native layouts", .on_function = native_layouts_assert},

    {STAGE_LOOPS, "drop refused block variants", .on_program = block_kernels_drop_refused},
    {STAGE_LOOPS, "guard polling loops", .on_program = polls_guard},
    {STAGE_LOOPS, "keep locals for the debugger", .on_program = watches_lower},
    {STAGE_LOOPS, "mark unaligned accesses", .on_program = alignment_mark},
    {STAGE_LOOPS, "outline serial reductions", .on_program = serial_loops_outline_reductions},
    {STAGE_LOOPS, "tune", .on_program = tune_kernels},
    {STAGE_LOOPS, "reuse garbage", .on_program = garbage_reuse},
    {STAGE_LOOPS, "check for races", .on_program = checking_instrument},
    {STAGE_LOOPS, "plan local heaps", .on_program = local_heaps_plan},
    {STAGE_LOOPS, "plan stages", .on_program = plan_stages},

    {STAGE_TARGET, "list foreign calls", .on_program = foreign_calls_list, .only_reads = true},
    {STAGE_TARGET, "vectorise", .on_program = vectorise},
    {STAGE_TARGET, "add checks for a stop", .on_program = stops_add_checks},
    {STAGE_TARGET, "separate loops", .on_function = separate_loops},
    {STAGE_TARGET, "work around nvcc", .on_program = workarounds_apply},
    {STAGE_TARGET, "limit growth", .on_program = growth_limit},
    {STAGE_TARGET, "split returns", .on_function = split_returns},
};

const PassTable pass_table = {passes, COUNT_OF(passes)};
