/* views.h: on CUDA, a parallel loop's body can work on registers or shared memory that stand in for global memory,
 * and the loop around it moves the data in bulk. hybridizer/cuda/wide.h is the other half. */
#ifndef HYBRIDIZER_VIEWS_H
#define HYBRIDIZER_VIEWS_H

#include "loops/dependences.h"
#include "tuning/guard_code.h"

typedef enum { VIEW_READ, VIEW_WRITE, VIEW_UPDATE, VIEW_TOTAL, VIEW_BINS, VIEW_TICKETS, VIEW_KIND_COUNT } ViewKind;

typedef struct {
  ViewKind kind;
  LIST(const MemoryAccess *) accesses;
  Linear amount;            /* of a stream: its offset from the loop's index. Of bins: their number */
  AtomicOperator operation; /* of a total or bins */
} View;

typedef struct {
  LIST(View) all;
  int width;
  const char *narrow_reason, *atomic_reason; /* why there are no streams, or why an atomic operation stays */
} Views;

bool view_is_stream(const View *view);
int views_count(const Views *views, ViewKind kind);
bool views_cover(const Views *views, const MemoryAccess *access);

/* streams.c: elements in step with the index are loaded and stored 16 bytes at a time. */
void views_find_streams(Guard *guard, const MemoryAccesses *accesses, int cost, Views *views);
void view_apply_stream(Guard *guard, const View *view);

/* totals.c: atomic operations whose results are dropped go to a thread's register or a block's shared memory first. */
void views_find_totals(Guard *guard, const MemoryAccesses *accesses, Views *views);
void view_apply_total(Guard *guard, const View *view);

/* views.c */
/* Passes the function the view that `maker` makes of a value of the kernel. */
Instruction *view_pass(Guard *guard, IntrinsicId maker, Instruction *const *operands, const char *name);
/* .NET aligns a struct only as its fields, so a float4 takes four accesses unless the guard has seen better. */
StringList views_align_structs(Guard *guard, const MemoryAccesses *accesses, const Views *views, bool loops_only);
/* Marks the loads of arrays that are not written; returns their names. */
StringList views_mark_read_only(Guard *guard, const MemoryAccesses *accesses, const Views *views, bool loops_only);

#endif
