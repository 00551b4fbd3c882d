/* graph.h: launches kept for replay. On CUDA, those that follow each other and need no wait make one graph. */
#ifndef RUNTIME_GRAPH_H
#define RUNTIME_GRAPH_H

#include "satellites/satellite.h"

#include <hybridizer/libraries.h>

/* With copies of all that the request points to, resident memory aside. */
typedef struct RecordedLaunch {
  struct RecordedLaunch *next;
  HybLaunch request;
} RecordedLaunch;

/* Launches of one satellite that follow each other, or else one call of a library. */
typedef struct Sequence {
  struct Sequence *next;
  RecordedLaunch *first, *last;
  HybLibraryCall library_call; /* if there is no launch */
  bool suits_graph;
  HybBuffer *residents; /* each once, with the address that the graph holds */
  int32_t resident_count;
  CUgraphExec graph; /* null until a replay builds it. The rest say what it was built for */
  Device *device;
  const Mailbox *mailbox;
  PoolBlock *blocks; /* the device's copies of the buffers that are not resident */
} Sequence;

/* Launches the sequence's graph, which it builds first if there is none or something in it has moved. Waits unless
 * there is a stream. `lane` is the recording's own, on this thread's GPU. */
HybStatus graph_replay(Sequence *sequence, Lane *lane, CUstream stream, HybFault *fault);

void graph_discard(Sequence *sequence);

#endif
