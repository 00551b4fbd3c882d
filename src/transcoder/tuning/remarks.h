/* remarks.h: the report on loops. */
#ifndef HYBRIDIZER_REMARKS_H
#define HYBRIDIZER_REMARKS_H

#include "tuning/checks.h"
#include "tuning/views.h"

void remark_untouched(const Region *region, const char *reason);
void remark_checks(const Region *region, const Checks *checks);
void remark_names(const Region *region, const char *what, StringList names);
void remark_views(const Region *region, const Views *views);
void remark_batch(const Region *region, const Position *position, int rounds);
void remark_inner_loop(const Region *region, int hoisted, int deferred, int kept);

#endif
