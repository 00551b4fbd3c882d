#include "launch/host_result.h"

#include "support/report.h"

#include <string.h>

static const HybParameter *result_of(const Launch *launch) {
  return &launch->entry->parameters[launch->entry->parameter_count - 1];
}

static size_t size_of_result(const Launch *launch) {
  const HybType *types = launch->request->satellite->manifest->types;
  return (size_t)types[types[result_of(launch)->type].element].size;
}

HybStatus host_result_place(const GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  if (!launch_has_host_result(launch)) return HYB_OK;
  if (launch->entry->parameter_count == 0 || size_of_result(launch) > HYB_MOST_HOST_RESULT_BYTES)
    return FAIL(HYB_ERROR_ARGUMENT, "cannot launch %s: its result needs a buffer", launch->entry->name);
  void *mapped = mailbox_result(gpu->transfer.lane->mailbox.mapped_fault);
  memcpy(launch->arguments + result_of(launch)->offset, (const void *)&mapped, sizeof mapped);
  return HYB_OK;
}

void host_result_fetch(const GpuLaunch *gpu) {
  const Launch *launch = gpu->launch;
  if (!launch_has_host_result(launch) || launch->result->fault.kind != HYB_FAULT_NONE) return;
  void *host = NULL;
  memcpy((void *)&host, (const uint8_t *)launch->request->arguments + result_of(launch)->offset, sizeof host);
  memcpy(host, mailbox_result(gpu->transfer.lane->mailbox.fault), size_of_result(launch));
}
