/* pass_table.h: every pass, in the order in which they run. */
#ifndef HYBRIDIZER_PASS_TABLE_H
#define HYBRIDIZER_PASS_TABLE_H

#include "ir/pass.h"

extern const PassTable pass_table;

#endif
