/* graph.c: recorded launches as a CUDA graph. Its nodes are added one by one, since another thread's wait for the
 * device would spoil a capture of a stream. */
#include "recording/graph.h"

#include "launch/gpu_shape.h"
#include "launch/gpu_stretches.h"
#include "launch/launch_gpu.h"
#include "request/resident.h"
#include "support/report.h"

#include <string.h>

static HybStatus check(CUresult result, const char *action) {
  return driver_check(result, action, "a recording");
}

void graph_discard(Sequence *sequence) {
  if (sequence->device == NULL) return;
  /* Even if this fails the graph must go, or the next replay would run it in place of a new one. */
  CUcontext found = NULL;
  device_visit(sequence->device, &found);
  /* The driver lets a graph that still runs end first, but knows nothing of our pool. */
  if (sequence->graph != NULL) driver.cuGraphExecDestroy(sequence->graph);
  if (sequence->blocks != NULL) driver.cuCtxSynchronize();
  pool_return(&sequence->device->pool, sequence->blocks);
  device_leave(sequence->device, found);
  sequence->graph = NULL;
  sequence->blocks = NULL;
  sequence->device = NULL;
}

static HybStatus upload_constants(Sequence *sequence, GpuLaunch *gpu, Lane *lane) {
  Transfer *transfer = &gpu->transfer;
  transfer->lane = lane;
  transfer->stream = NULL;
  transfer->blocks = sequence->blocks;
  HybStatus status = transfer_place(transfer, gpu->launch->entry->name);
  bool has_constants = transfer->blocks != sequence->blocks;
  sequence->blocks = transfer->blocks;
  TRY(status);
  launch_relocate(gpu->launch);
  if (!has_constants) return HYB_OK;
  status = gpu_plan_stretches(gpu, false);
  if (status == HYB_OK) status = check(transfer_upload(transfer), "upload the arguments of");
  transfer_end(transfer);
  TRY(status);
  return check(driver.cuStreamSynchronize(NULL), "upload the arguments of");
}

/* `last` is the node to follow, or null, and then the new one. */
static HybStatus add_node(Sequence *sequence, const HybLaunch *request, Lane *lane, CUgraph graph, CUgraphNode *last) {
  Launch launch;
  GpuLaunch gpu;
  TRY(launch_begin(&launch, request, NULL));
  TRY(gpu_prepare(&gpu, &launch));
  TRY(upload_constants(sequence, &gpu, lane));
  HybShape shape = gpu_effective_shape(&gpu);
  context_set_shape(&launch.context, &shape);
  mailbox_connect(sequence->mailbox, &launch.context);
  void *parameters[] = {&launch.context, launch.arguments};
  DriverKernelNode node = {
      .function = gpu.kernel->function, .shared_bytes = (unsigned)shape.shared_bytes, .parameters = parameters};
  memcpy(node.grid, shape.grid, sizeof node.grid);
  memcpy(node.block, shape.block, sizeof node.block);
  CUgraphNode previous = *last;
  CUresult result = driver.cuGraphAddKernelNode(last, graph, previous != NULL ? &previous : NULL, previous != NULL,
                                                (const void *)&node);
  return driver_check(result, "record", launch.entry->name);
}

static HybStatus build(Sequence *sequence, Lane *lane) {
  CUgraph graph = NULL;
  CUgraphNode last = NULL;
  int32_t count = 0;
  HybStatus status = check(driver.cuGraphCreate(&graph, 0), "make a graph of");
  for (const RecordedLaunch *launch = sequence->first; launch != NULL && status == HYB_OK; launch = launch->next) {
    status = add_node(sequence, &launch->request, lane, graph, &last);
    count++;
  }
  if (status == HYB_OK)
    status = check(WITH_ROOM(driver.cuGraphInstantiateWithFlags(&sequence->graph, graph, 0)), "make a graph of");
  if (graph != NULL) driver.cuGraphDestroy(graph);
  if (status == HYB_OK) report_step("made a graph of %d launches", count);
  return status;
}

static HybStatus make_ready(Sequence *sequence, Lane *lane, bool waits) {
  Module *module = NULL;
  TRY(module_open(sequence->first->request.satellite, &module));
  const Mailbox *mailbox = waits ? &lane->mailbox : &module->deferred;
  if (sequence->mailbox != mailbox) graph_discard(sequence);
  for (int32_t i = 0; i < sequence->resident_count; i++) {
    HybBuffer *buffer = &sequence->residents[i];
    void *recorded = buffer->address;
    HybStatus status = resident_before_launch(buffer, module->device);
    if (buffer->address != recorded) graph_discard(sequence);
    TRY(status);
  }
  if (sequence->graph != NULL) return HYB_OK;
  graph_discard(sequence); /* what a failed attempt left */
  sequence->device = module->device;
  sequence->mailbox = mailbox;
  return build(sequence, lane);
}

HybStatus graph_replay(Sequence *sequence, Lane *lane, CUstream stream, HybFault *fault) {
  bool waits = stream == NULL;
  TRY(make_ready(sequence, lane, waits));
  if (waits && lane->state_is_dirty) TRY(check(mailbox_clear_state(&lane->mailbox, NULL), "replay"));
  TRY(check(WITH_ROOM(driver.cuGraphLaunch(sequence->graph, stream)), "replay"));
  for (int32_t i = 0; i < sequence->resident_count; i++)
    resident_after_launch(&sequence->residents[i], sequence->device);
  if (!waits) return HYB_OK;
  CUresult result = driver.cuStreamSynchronize(NULL);
  bool faulted = mailbox_take_fault(&lane->mailbox, 1, fault);
  lane->state_is_dirty = faulted || result != CUDA_SUCCESS;
  TRY(check(result, "replay"));
  return faulted ? FAIL(HYB_FAULTED, "a recorded launch faulted") : HYB_OK;
}
