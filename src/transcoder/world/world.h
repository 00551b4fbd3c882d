/* world.h: what the files that close the world share. The world is all the functions, types and delegate targets that
 * kernels can meet. Once it is closed, virtual calls, delegate calls and type tests are choices among known cases. */
#ifndef HYBRIDIZER_WORLD_H
#define HYBRIDIZER_WORLD_H

#include "ir/program.h"
#include "world/host_code.h"

typedef struct {
  Program *program;
  HostCode *host;
  FunctionList functions;
  TypeList objects;        /* the exact types of objects; a box is listed as its class */
  TypeList arrays;         /* of references, made by kernels */
  TypeList open_types;     /* of places that the host may fill with a class that we have not seen */
  TypeList delegate_types; /* of places that the host fills */
  Map seen;
  int growth; /* counts all additions */
} World;

enum { SEEN_FUNCTION, SEEN_OBJECT, SEEN_ARRAY, SEEN_HOST, SEEN_PLACE, SEEN_STATIC };

/* True the first time. */
bool world_add(World *world, int kind, const void *item);
bool world_has(const World *world, int kind, const void *item);
void world_add_object(World *world, Type *type);
void world_add_delegate_target(World *world, DelegateTarget target);

/* host_types.c */
void world_add_host_place(World *world, Type *type);
/* Lists a type that kernels test for among the host's, if the host has a place for it. */
void world_add_tested_type(World *world, Type *type);
/* Follows the fields that kernels have been seen to use, and finds what the host can put in them. */
void world_follow_host_fields(World *world);

/* dispatch.c: gives a function that is not a method its body, for the world as it is now. */
void world_build_dispatcher(World *world, Function *function);

#endif
