/* nvtx_tool.c: a tool for NVTX_INJECTION64_PATH, as Nsight's are, that prints each range as [name ... ]. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int push(const char *name) {
  return printf("[%s", name);
}

static int pop(void) {
  return printf("]");
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t find_table) {
  const NvtxExportTableCallbacks *callbacks = find_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions = NULL;
  unsigned count = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count)) return 0;
  *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
