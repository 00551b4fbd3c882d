#include "launch/launch.h"

#include "support/report.h"
#include "support/settings.h"

HybStatus hyb_launch(const HybLaunch *request, HybLaunchResult *result) {
  *result = (HybLaunchResult){0};
  Launch launch; /* an initialiser would clear all the room for arguments */
  TRY(launch_begin(&launch, request, result));
  slices_find(&launch.slices, request, launch.entry, &launch.bounds);
  HybStatus (*run)(Launch *) = request->satellite->is_cuda ? launch_on_gpu : launch_on_cpu;
  HybStatus status = settings()->is_observed ? launch_observed(&launch, run) : run(&launch);
  slices_restore(&launch.slices);
  TRY(status);
  return result->fault.kind == HYB_FAULT_NONE ? HYB_OK : FAIL(HYB_FAULTED, "%s faulted", launch.entry->name);
}
