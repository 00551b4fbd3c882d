/* world.h: what the files that close the world share. The world is all the functions, types and delegate targets that
 * kernels can meet. Once it is closed, virtual calls, delegate calls and type tests are choices among known cases. */
#ifndef HYBRIDIZER_WORLD_H
#define HYBRIDIZER_WORLD_H

#include "ir/program.h"
#include "world/class_flow.h"
#include "world/host_code.h"

typedef struct CallSite CallSite;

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
  bool is_closed;
  ClassFlow flow;
  /* These belong to call_sites.c. */
  LIST(CallSite *) call_sites;
  Map dispatchers, cases;
} World;

enum { SEEN_FUNCTION, SEEN_OBJECT, SEEN_ARRAY, SEEN_HOST, SEEN_PLACE, SEEN_STATIC, SEEN_RUN };

/* True the first time. */
bool world_add(World *world, int kind, const void *item);
bool world_has(const World *world, int kind, const void *item);
void world_add_function(World *world, Function *function);
void world_add_object(World *world, Type *type);
void world_add_delegate_target(World *world, DelegateTarget target);

/* host_types.c */
void world_add_host_place(World *world, Type *type);
void world_add_static(World *world, Field *field);
/* Lists a type that kernels test for among the host's, if the host has a place for it. */
void world_add_tested_type(World *world, Type *type);
/* Follows the fields that kernels have been seen to use, and finds what the host can put in them. */
void world_follow_host_fields(World *world);

/* call_sites.c */
/* Takes a call on if it is a virtual or delegate call, and the world is not closed yet. */
bool call_sites_add(World *world, Instruction *call);
/* Gives each its dispatcher, for the world as it is now. */
void call_sites_update(World *world);
/* Whether the dispatcher is one of those, whose cases never change. Any other has all that the world has. */
bool call_sites_own(const World *world, const Function *dispatcher);
/* Whether it is to have a case for this class, or for the function of a delegate. */
bool call_sites_allow(const World *world, const Function *dispatcher, const void *item);

/* dispatch.c */
/* It is the dispatcher of a virtual or delegate call. One kernel may call through a function pointer that another has
 * stored, so there all targets count. */
bool function_has_own_cases(const Function *function);
/* Gives a function that is not a method its body, for the world as it is now. */
void world_build_dispatcher(World *world, Function *function);

#endif
