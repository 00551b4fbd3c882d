/* points_to.h: where each value of a kernel may point. An inclusion-based analysis of one entry point, with a copy of
 * each function for each chain of calls, that tells the fields of objects apart but not those of structs.
 * Limits: past 4000 such copies it keeps one for each function and loop, and is then coarse. */
#ifndef HYBRIDIZER_POINTS_TO_H
#define HYBRIDIZER_POINTS_TO_H

#include "ir/program.h"

typedef enum {
  ORIGIN_PARAMETER, /* all that the host's argument reaches */
  ORIGIN_STATIC,    /* likewise, and the static itself */
  ORIGIN_ADDRESS,   /* an address that came as an integer */
  ORIGIN_KERNEL,    /* a slot, an allocation or a literal */
} OriginKind;

typedef struct Place Place;
typedef LIST(Place *) PlaceSet;

typedef struct {
  OriginKind kind;
  Instruction *instruction; /* the parameter, a use of the static, or the slot, allocation or literal */
  Function *function;
  const Instruction *loop; /* the distributed loop in which it is made, or null */
  PlaceSet places;
} Origin;

struct Place {
  const Origin *origin;
  /* Which part: a field of an object or a static, elements of a type, or (with neither) any raw memory. */
  Field *field;
  Type *element;
  PlaceSet contents;
  bool holds_numbers; /* integers as wide as a pointer, which may be read back as pointers */
  int64_t mark;       /* for joining sets */
};

/* A function, as one chain of calls runs it. */
typedef struct Frame Frame;
struct Frame {
  Function *function;
  Frame *caller;
  const Instruction *loop; /* the distributed loop that it runs in, or null */
  bool is_shared;          /* recursion, or other chains of calls, lead here too */
  int round;               /* of the last visit */
  PlaceSet *values;        /* by instruction id; a native call has all that it accesses, even if it gives a number */
  PlaceSet result;
};

typedef struct {
  Frame *kernel;
  Map frames;
  bool is_coarse;            /* the kernel is too large for more than one frame for each function and loop */
  bool has_unmanaged_blocks; /* which ORIGIN_ADDRESS then stands for too */
} PointsTo;

PointsTo points_to_solve(Arena *arena, Function *kernel);
/* Null for a call that can neither access memory nor pass pointers on. */
Frame *points_to_callee(const PointsTo *points_to, const Frame *caller, const Instruction *call);

bool place_is_host(const Place *place);
/* A slot or an allocation of the kernel's, outside its distributed loops. */
bool place_is_made_outside_loops(const Place *place);
bool place_is_shared_memory(const Place *place);
/* Whether two places of the host may be the same memory. The host can pass one array twice, so origins do not count. */
bool places_may_overlap(const Place *first, const Place *second);

/* A set of places. A kernel may use thousands of fields, each of which overlaps only itself, but few types of elements.
 */
typedef struct {
  Map parts;
  LIST(const Place *) data;
} PlaceCover;

void place_cover_add(Arena *arena, PlaceCover *cover, const Place *place);
bool place_cover_overlaps(const PlaceCover *cover, const Place *place);

#endif
