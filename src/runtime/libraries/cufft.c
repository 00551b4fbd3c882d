/* cufft.c: Fourier transforms of complex numbers. */
#include "libraries/library.h"
#include "libraries/search.h"
#include "support/report.h"

enum { CUFFT_CONSTANTS(LIBRARY_CONSTANT) };

static struct {
  CUFFT_FUNCTIONS(LIBRARY_POINTER)
} table;
static bool is_open;

static void open_library(void) {
  void *library = library_search("cufft", 12, 11);
  is_open = library != NULL CUFFT_FUNCTIONS(LIBRARY_FIND);
}

static bool serves(const HybLibraryCall *call, const Device *gpu) {
  static Once once = ONCE_INITIALIZER;
  (void)call;
  (void)gpu;
  system_once(&once, open_library);
  return is_open;
}

static bool shares_handle(const HybLibraryCall *call, const HybLibraryCall *other) {
  return call->operation == other->operation && call->first.element == other->first.element &&
         call->first.rows == other->first.rows && call->first.columns == other->first.columns &&
         call->first.row_stride == other->first.row_stride && call->result.row_stride == other->result.row_stride;
}

static unsigned make_plan(const HybLibraryCall *call, LibraryHandle *handle) {
  long long rows = call->first.rows, columns = call->first.columns;
  long long sizes[] = {rows, columns};
  long long from[] = {rows, call->first.row_stride}, to[] = {rows, call->result.row_stride};
  unsigned type = call->first.element == HYB_ELEMENT_COMPLEX_DOUBLE ? CUFFT_Z2Z : CUFFT_C2C;
  bool is_dense = from[1] == columns && to[1] == columns;
  if (call->operation == HYB_LIBRARY_FFT_ROWS)
    return table.cufftMakePlanMany64(handle->transforms, 1, &columns, is_dense ? NULL : &from[1], 1, from[1],
                                     is_dense ? NULL : &to[1], 1, to[1], type, rows, &handle->work_size);
  return table.cufftMakePlanMany64(handle->transforms, 2, sizes, is_dense ? NULL : from, 1, rows * from[1],
                                   is_dense ? NULL : to, 1, rows * to[1], type, 1, &handle->work_size);
}

static void destroy(LibraryHandle handle) {
  table.cufftDestroy(handle.transforms);
}

static unsigned create(const HybLibraryCall *call, CUstream stream, LibraryHandle *handle) {
  TRY(table.cufftCreate(&handle->transforms));
  unsigned status = table.cufftSetAutoAllocation(handle->transforms, 0);
  if (status == 0) status = make_plan(call, handle);
  if (status == 0) status = table.cufftSetStream(handle->transforms, stream);
  if (status != 0) destroy(*handle);
  return status;
}

static unsigned queue(const HybLibraryCall *call, LibraryHandle handle, LibraryAddresses addresses) {
  int direction = (call->flags & HYB_LIBRARY_INVERSE) != 0 ? FFT_INVERSE : FFT_FORWARD;
  if (addresses.work != NULL) TRY(table.cufftSetWorkArea(handle.transforms, addresses.work));
  return call->first.element == HYB_ELEMENT_COMPLEX_DOUBLE
             ? table.cufftExecZ2Z(handle.transforms, addresses.first, addresses.result, direction)
             : table.cufftExecC2C(handle.transforms, addresses.first, addresses.result, direction);
}

const Library cufft_library = {"cuFFT", CUFFT_ALLOC_FAILED, serves, shares_handle, create, queue, destroy};
