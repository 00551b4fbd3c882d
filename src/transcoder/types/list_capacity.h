/* list_capacity.h: the methods by which a program can tell when a List got a new array, and how long that is. */
#ifndef HYBRIDIZER_LIST_CAPACITY_H
#define HYBRIDIZER_LIST_CAPACITY_H

#include "types/model.h"

bool method_shows_list_capacity(const Method *method);

#endif
