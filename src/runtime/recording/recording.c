/* recording.c: keeping copies of launches, and replaying them. */
#include "launch/launch_gpu.h"
#include "launch/trial.h"
#include "profile/profile.h"
#include "recording/graph.h"
#include "request/resident.h"
#include "support/report.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

struct HybRecording {
  Lock lock;
  Sequence *first, *last;
  Device *device; /* of the lane */
  Lane *lane;
};

static HybStatus lack_memory(void) {
  return FAIL(HYB_ERROR_MEMORY, "out of host memory for a recording");
}

HybStatus hyb_recording_create(HybRecording **recording) {
  *recording = malloc(sizeof **recording);
  if (*recording == NULL) return lack_memory();
  **recording = (HybRecording){.lock = LOCK_INITIALIZER};
  return HYB_OK;
}

static HybStatus check_recordable(const Launch *launch) {
  if (launch_needs(launch, HYB_NEEDS_OUTPUT))
    return FAIL(HYB_ERROR_ARGUMENT, "cannot record %s: it formats text, which the host must read after each launch",
                launch->entry->name);
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    if (buffer->resident == NULL && (buffer->flags & ~HYB_BUFFER_PRIVATE) != HYB_BUFFER_UPLOAD)
      return FAIL(HYB_ERROR_ARGUMENT, "cannot record %s: it may write buffer %d, which is not resident",
                  launch->entry->name, i);
  }
  return HYB_OK;
}

static size_t padded(size_t size) {
  return (size + 63) / 64 * 64;
}

static void *copy_to(uint8_t **next, const void *from, size_t size) {
  void *place = *next;
  if (size > 0) memcpy(place, from, size);
  *next += padded(size);
  return place;
}

/* All in one allocation. */
static RecordedLaunch *copy_launch(const Launch *launch) {
  const HybLaunch *request = launch->request;
  size_t arguments_size = (size_t)launch->entry->arguments_size;
  size_t buffers_size = (size_t)request->buffer_count * sizeof(HybBuffer);
  size_t relocations_size = (size_t)request->relocation_count * sizeof(HybRelocation);
  size_t size =
      padded(sizeof(RecordedLaunch)) + padded(arguments_size) + padded(buffers_size) + padded(relocations_size);
  for (int32_t i = 0; i < request->buffer_count; i++)
    if (request->buffers[i].resident == NULL) size += padded((size_t)request->buffers[i].size);
  RecordedLaunch *copy = system_allocate_aligned(64, size);
  if (copy == NULL) return NULL;
  *copy = (RecordedLaunch){.request = *request};
  uint8_t *next = (uint8_t *)copy + padded(sizeof *copy);
  copy->request.arguments = copy_to(&next, request->arguments, arguments_size);
  copy->request.buffers = copy_to(&next, request->buffers, buffers_size);
  copy->request.relocations = copy_to(&next, request->relocations, relocations_size);
  for (int32_t i = 0; i < request->buffer_count; i++) {
    HybBuffer *buffer = &copy->request.buffers[i];
    if (buffer->resident == NULL) buffer->host = copy_to(&next, buffer->host, (size_t)buffer->size);
  }
  return copy;
}

static void list_resident(Sequence *sequence, const HybBuffer *buffer) {
  int32_t index = 0;
  while (index < sequence->resident_count && sequence->residents[index].resident != buffer->resident) index++;
  if (index == sequence->resident_count)
    sequence->residents[sequence->resident_count++] = (HybBuffer){.resident = buffer->resident};
  sequence->residents[index].flags |= buffer->flags;
}

static bool append(Sequence *sequence, RecordedLaunch *copy) {
  const HybLaunch *request = &copy->request;
  size_t most = (size_t)sequence->resident_count + (size_t)request->buffer_count + 1;
  HybBuffer *residents = realloc(sequence->residents, most * sizeof *residents);
  if (residents == NULL) return false;
  sequence->residents = residents;
  for (int32_t i = 0; i < request->buffer_count; i++)
    if (request->buffers[i].resident != NULL) list_resident(sequence, &request->buffers[i]);
  graph_discard(sequence);
  *(sequence->last != NULL ? &sequence->last->next : &sequence->first) = copy;
  sequence->last = copy;
  return true;
}

static void add_sequence(HybRecording *recording, Sequence *sequence) {
  *(recording->last != NULL ? &recording->last->next : &recording->first) = sequence;
  recording->last = sequence;
}

static bool add_copy(HybRecording *recording, RecordedLaunch *copy, bool suits_graph) {
  Sequence *last = recording->last;
  if (last != NULL && last->first != NULL && last->suits_graph == suits_graph &&
      last->first->request.satellite == copy->request.satellite)
    return append(last, copy);
  Sequence *sequence = calloc(1, sizeof *sequence);
  if (sequence == NULL || !append(sequence, copy)) {
    free(sequence);
    return false;
  }
  sequence->suits_graph = suits_graph;
  add_sequence(recording, sequence);
  return true;
}

HybStatus hyb_recording_add(HybRecording *recording, const HybLaunch *request) {
  Launch launch;
  TRY(launch_begin(&launch, request, NULL));
  TRY(check_recordable(&launch));
  RecordedLaunch *copy = copy_launch(&launch);
  if (copy == NULL) return lack_memory();
  system_lock(&recording->lock);
  /* Only a launch of its own can be timed. */
  bool suits_graph = request->satellite->is_cuda && !gpu_uses_state(&launch) && !entry_speculates(launch.entry) &&
                     !settings()->is_timed;
  bool added = add_copy(recording, copy, suits_graph);
  system_unlock(&recording->lock);
  if (added) return HYB_OK;
  system_free_aligned(copy);
  return lack_memory();
}

HybStatus hyb_recording_add_library_call(HybRecording *recording, const HybLibraryCall *call) {
  Sequence *sequence = calloc(1, sizeof *sequence);
  if (sequence == NULL) return lack_memory();
  sequence->library_call = *call;
  system_lock(&recording->lock);
  add_sequence(recording, sequence);
  system_unlock(&recording->lock);
  return HYB_OK;
}

static void leave_gpu(HybRecording *recording) {
  for (Sequence *sequence = recording->first; sequence != NULL; sequence = sequence->next) graph_discard(sequence);
  if (recording->lane != NULL) lane_return(recording->device, recording->lane);
  recording->lane = NULL;
}

static HybStatus replay_as_graph(HybRecording *recording, Sequence *sequence, void *stream, HybFault *fault) {
  Device *device = NULL;
  TRY(device_require(&device));
  if (recording->lane == NULL || recording->device != device) {
    leave_gpu(recording);
    recording->device = device;
    TRY(driver_check(device_open(&device), "open", "the GPU"));
    TRY(driver_check(lane_take(device, &recording->lane), "prepare", "a recording"));
  }
  TRY(residents_enter(sequence->residents, sequence->resident_count, device->ordinal));
  HybStatus status = graph_replay(sequence, recording->lane, stream, fault);
  residents_leave(sequence->residents, sequence->resident_count, stream == NULL);
  return status;
}

static HybStatus replay_one_by_one(const Sequence *sequence, void *stream, HybFault *fault) {
  for (RecordedLaunch *launch = sequence->first; launch != NULL; launch = launch->next) {
    HybLaunchResult result;
    launch->request.stream = stream;
    HybStatus status = hyb_launch(&launch->request, &result);
    *fault = result.fault;
    TRY(status);
  }
  return HYB_OK;
}

HybStatus hyb_recording_replay(HybRecording *recording, void *stream, HybSatellite **satellite, HybFault *fault) {
  HybStatus status = HYB_OK;
  Span span;
  bool is_observed = settings()->is_observed;
  if (is_observed) profile_replay_begin(&span);
  system_lock(&recording->lock);
  for (Sequence *sequence = recording->first; sequence != NULL && status == HYB_OK; sequence = sequence->next) {
    if (sequence->first == NULL) {
      status = hyb_library_run(&sequence->library_call, stream, NULL);
      continue;
    }
    *satellite = sequence->first->request.satellite;
    status = sequence->suits_graph ? replay_as_graph(recording, sequence, stream, fault)
                                   : replay_one_by_one(sequence, stream, fault);
  }
  system_unlock(&recording->lock);
  if (is_observed) profile_replay_end(&span);
  return status;
}

void hyb_recording_destroy(HybRecording *recording) {
  if (recording == NULL) return;
  leave_gpu(recording);
  while (recording->first != NULL) {
    Sequence *sequence = recording->first;
    recording->first = sequence->next;
    while (sequence->first != NULL) {
      RecordedLaunch *launch = sequence->first;
      sequence->first = launch->next;
      system_free_aligned(launch);
    }
    free(sequence->residents);
    free(sequence);
  }
  free(recording);
}
