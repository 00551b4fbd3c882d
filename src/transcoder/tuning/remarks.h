/* remarks.h: the report on loops. */
#ifndef HYBRIDIZER_REMARKS_H
#define HYBRIDIZER_REMARKS_H

#include "tuning/axes.h"
#include "tuning/checks.h"
#include "tuning/views.h"

void remark_untouched(const Nest *nest, const char *reason);
void remark_tuned(const Nest *nest, const Position *position, const char *what);
void remark_not_done(const Nest *nest, const char *what, const char *reason);
void remark_axes(const Nest *nest, AxisList axes, LoopMapping mapping);
void remark_shared_loop(const Nest *nest, const Loop *loop, int lanes, bool relays);
void remark_checks(const Nest *nest, const Checks *checks);
void remark_names(const Nest *nest, const char *what, StringList names);
void remark_views(const Nest *nest, const Views *views);
void remark_batch(const Nest *nest, const Position *position, int rounds);
void remark_inner_loop(const Nest *nest, int hoisted, int deferred, int kept);

#endif
