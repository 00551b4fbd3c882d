/* deploy.h: the only code that touches a program's output folder.
 * A file there is ours to remove if it has the name of one of the plan's satellites and is a satellite.
 * CUB's library counts as one. */
#ifndef HYB_DEPLOY_H
#define HYB_DEPLOY_H

#include <stdint.h>

#include "steps/step.h"

/* Removes the plan's satellites, of every flavor, from its output folder and from the one that it had before. */
bool deploy_withdraw(const Plan *plan);
/* Removes those of the files that are satellites, by their name and their content. */
bool deploy_withdraw_among(StringList paths);
void deploy_withdraw_after_failure(const Plan *plan);
/* Call after deploy_withdraw. Fails if someone else's file is where a satellite must go. */
bool deploy_check_room(const Plan *plan);
/* Copies the program, what it needs and then its satellites. None of the copies is newer than `started`, and all join
 * the build's inputs, so that one that is deleted or overwritten is put back. */
bool deploy_program(Build *build, int64_t started);

#endif
