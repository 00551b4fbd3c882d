/* runtime.h: the C interface of libhybridizer_runtime.so: satellites, launches, resident memory and the device.
 * Any thread may call any function. Structs hold only fixed-width fields and pointers, text is UTF-8, and a function
 * that returns a HybStatus other than HYB_OK has left a message for hyb_last_message. */
#ifndef HYBRIDIZER_RUNTIME_H
#define HYBRIDIZER_RUNTIME_H

#include <hybridizer/fault.h>
#include <hybridizer/manifest.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define HYB_API __declspec(dllexport)
#else
#define HYB_API __attribute__((visibility("default")))
#endif

typedef enum {
  HYB_OK,
  HYB_FAULTED,            /* a kernel faulted: see the HybFault */
  HYB_ERROR_ARGUMENT,     /* the call breaks a rule of this header, or an environment variable has a bad value */
  HYB_ERROR_LOAD,         /* the file is missing, damaged or no satellite, or has another flavor or a newer format */
  HYB_ERROR_STALE,        /* the satellite was made from another build of the assembly */
  HYB_ERROR_NO_DEVICE,    /* no driver or no GPU */
  HYB_ERROR_ARCHITECTURE, /* the satellite has no code for this GPU */
  HYB_ERROR_SHAPE,        /* grid, block or shared bytes are out of range */
  HYB_ERROR_MEMORY,       /* host or device memory ran out */
  HYB_ERROR_DEVICE,       /* any other failure of the driver */
  HYB_ERROR_HOST_POINTER, /* a GPU would follow a pointer to memory that only the host can reach */
  HYB_ERROR_CLOSED,       /* a resident buffer has been closed */
  HYB_ERROR_STALE_SPAN,   /* the host wrote to a resident buffer behind its status, and a launch conflicts with that */
} HybStatus;

/* Why this thread's last failed call failed. Never null; valid until its next call. */
HYB_API const char *hyb_last_message(void);

/* Satellites */

/* Stays loaded until the process ends; loading a file again gives the same object. */
typedef struct HybSatellite HybSatellite;

/* 0 for a SIMD flavor whose instructions this processor lacks: its satellites are refused before they are loaded. */
HYB_API int32_t hyb_processor_runs(const char *flavor);

/* Checks the file, and its flavor unless `flavor` is null, before it loads any code. Does not need a GPU. */
HYB_API HybStatus hyb_satellite_load(const char *path, const char *flavor, HybSatellite **satellite);

/* Callers index its arrays, so this function needs a new name whenever a record grows. */
HYB_API const HybManifest *hyb_satellite_manifest(const HybSatellite *satellite);

/* HYB_ERROR_STALE if the manifest lists the assembly `name` with another MVID, or does not list it.
 * `path` is the assembly's file, for the message. */
HYB_API HybStatus hyb_satellite_check_assembly(const HybSatellite *satellite, const char *name, const char *mvid,
                                               const char *path);

/* Puts a CUDA satellite's code on this thread's device now, not at its first launch. Does nothing for a CPU flavor. */
HYB_API HybStatus hyb_satellite_prepare(HybSatellite *satellite);

/* Resident memory: zeroed bytes that have a host side and a device side, each allocated on first use.
 * On the stand-in device the two sides are the same memory. Each GPU that uses it gets a side of its own, by way of the
 * host's; `device` is the one that was written or uploaded last. */

typedef enum {
  HYB_RESIDENT_IN_STEP,
  HYB_RESIDENT_DEVICE_NEEDS_REFRESH,
  HYB_RESIDENT_HOST_NEEDS_REFRESH,
} HybResidentStatus;

/* Only the runtime makes these. An indexer needs no call while `host` is set and `status` is not HOST_NEEDS_REFRESH;
 * whoever writes to one side sets `status`, the only field that callers may assign. */
typedef struct {
  void *host;   /* or null so far; never moves */
  void *device; /* or null so far */
  int64_t size;
  int32_t status;       /* HybResidentStatus */
  int32_t is_uploading; /* see HybResidentOwner */
} HybResident;

HYB_API HybStatus hyb_resident_create(int64_t size, HybResident **resident);
HYB_API void hyb_resident_destroy(HybResident *resident);

/* A host with a garbage collector. The runtime calls these on the threads that call it. */
typedef struct {
  void *context;
  /* Zeros that never move, or null: first for the HybResident, which must outlive all calls, then for its host side. */
  void *(*allocate)(void *context, int64_t size);
  /* Returns once the stores have ended that began while `is_uploading` was 0. */
  void (*await_stores)(void *context);
  /* Closes what is unreachable, when any allocation on a GPU has failed. */
  void (*collect)(void);
} HybResidentOwner;

/* Such a buffer is not destroyed but closed. That waits for the launches that use it and frees its device sides. Its
 * host side is not used again, and later calls give HYB_ERROR_CLOSED. */
HYB_API HybStatus hyb_resident_create_owned(int64_t size, const HybResidentOwner *owner, HybResident **resident);
HYB_API HybStatus hyb_resident_close(HybResident *resident);

/* Waits for launches that write the device side, refreshes the host's, and leaves DEVICE_NEEDS_REFRESH. After a call
 * for a span, writes behind the status are looked for: later calls keep them or give HYB_ERROR_STALE_SPAN. */
HYB_API HybStatus hyb_resident_write_host(HybResident *resident, int32_t is_for_span);
/* Looks for such writes in buffers that launches have used, as often as is cheap unless it `checks_all`. */
HYB_API HybStatus hyb_resident_check_spans(int32_t checks_all);
/* As hyb_resident_refresh_device, unless a kernel's results would be lost. */
HYB_API HybStatus hyb_resident_refresh_device_from_spans(HybResident *resident);
/* From now on each launch finds, at `offset` in the buffer, where it sees `target`. The host side must exist. Launches
 * that use the buffer list the target too, and it is closed after the target. */
HYB_API void hyb_resident_point_to(HybResident *resident, int64_t offset, HybResident *target);
/* Assigns `status` between launches. */
HYB_API HybStatus hyb_resident_set_status(HybResident *resident, HybResidentStatus status);

/* Each makes its side exist, and refreshes it if `status` says that it needs it. */
HYB_API HybStatus hyb_resident_use_host(HybResident *resident);
HYB_API HybStatus hyb_resident_use_device(HybResident *resident);

/* Each copies to its side whatever the status, if the other side exists, and leaves HYB_RESIDENT_IN_STEP.
 * The exception: a refresh of the host keeps what a CPU flavor has just computed there. */
HYB_API HybStatus hyb_resident_refresh_host(HybResident *resident);
HYB_API HybStatus hyb_resident_refresh_device(HybResident *resident);

/* Where the satellite's kernels see it on this thread's device. It stays there unless other memory is adopted. */
HYB_API HybStatus hyb_resident_address(HybResident *resident, const HybSatellite *satellite, void **address);

/* Makes the caller's device memory the device side. The caller still owns it; `status` stays as it is. */
HYB_API void hyb_resident_adopt_device(HybResident *resident, void *device);

/* A box of bytes, which is not empty, and where it lies. */
typedef struct {
  int64_t row_size, rows, planes;
} HybExtent;

typedef struct {
  HybResident *resident; /* or null, for the caller's own memory */
  int64_t start;         /* an offset in the first, or an address in the second */
  int64_t row_stride, plane_stride;
} HybPlace;

/* Each works on the GPU that has the newest bytes, and waits. `*is_done` is 0, and nothing has changed, if the host's
 * side is the better place. A copy has resident memory at one end at least, and its ends may overlap. */
HYB_API HybStatus hyb_resident_fill(const HybPlace *place, const HybExtent *extent, const void *element,
                                    int64_t element_size, int32_t *is_done);
HYB_API HybStatus hyb_resident_copy(const HybPlace *to, const HybPlace *from, const HybExtent *extent,
                                    int32_t *is_done);

/* Launches */

typedef struct {
  int32_t grid[3];
  int32_t block[3];
  int32_t shared_bytes; /* 0: as many as the entry point's shared_steps give */
} HybShape;

/* The shape that a HYB_MODE_BLOCKS kernel gets by default. CUDA: 16 blocks of 128 threads per multiprocessor.
 * CPU flavors: one block with a thread per processor. */
HYB_API HybStatus hyb_default_shape(const HybSatellite *satellite, HybShape *shape);

/* How many such blocks of an entry point one multiprocessor runs at once; 0 if none fits. On CPU flavors at most 1. */
HYB_API HybStatus hyb_blocks_per_multiprocessor(HybSatellite *satellite, int32_t entry_point, int32_t threads,
                                                int32_t shared_bytes, int32_t *blocks);

typedef enum {
  HYB_BUFFER_UPLOAD = 1,   /* the kernel starts with the host's bytes */
  HYB_BUFFER_DOWNLOAD = 2, /* what the kernel stores reaches the host; only with UPLOAD and WRITTEN */
  HYB_BUFFER_WRITTEN = 8,  /* the kernel may write it */
  HYB_BUFFER_PRIVATE = 16, /* nobody else uses it meanwhile: it takes no turn, and DOWNLOAD may store all of it */
} HybBufferFlags;

/* Memory that a launch uses. The buffers of one launch do not overlap: list an array once, however often it is passed.
 * CPU flavors work on `host` itself, except in a trial or with HYBRIDIZER_POOL=0. A GPU copies only what the manifest
 * does not prove needless. */
typedef struct {
  void *host; /* pinned by the caller until the launch returns; may be null if `size` is 0 */
  int64_t size;
  HybResident *resident; /* if set, `host` and `size` are ignored, and of the flags only WRITTEN counts */
  void *address;         /* out: where the kernel saw it. Never null, distinct even if empty, 256-aligned on a GPU */
  int32_t flags;         /* HybBufferFlags */
  int32_t unused;
} HybBuffer;

/* In HybRelocation.place. */
#define HYB_IN_ARGUMENTS (-1)
/* In HybLaunch.statics_buffer. */
#define HYB_NO_BUFFER (-1)

/* Stores buffers[target].address + target_offset, as 8 bytes, at place_offset in the arguments or in buffers[place].
 * The store goes to the caller's own memory, before the upload; buffers[place] is an UPLOAD buffer, not a resident. */
typedef struct {
  int32_t place;
  int32_t target;
  int64_t place_offset;
  int64_t target_offset;
} HybRelocation;

typedef enum {
  HYB_LAUNCH_DEFAULT_SHAPE = 1, /* ignore shape.grid and shape.block; shape.shared_bytes still counts */
  HYB_LAUNCH_GRID_SYNC = 2,     /* run all blocks at once, so that they can wait for each other, or fail */
  HYB_LAUNCH_TRIAL = 4,         /* put the buffers back if it comes to a pending class: see constructors.h */
  HYB_LAUNCH_CONCURRENT = 8,    /* CUDA: always wait, asleep, and with no `stream` take one of its own */
  /* The parameter for the result holds a host address and needs no buffer. The result has no references, and at most
   * HYB_MOST_HOST_RESULT_BYTES. The launch waits, and cannot be recorded. */
  HYB_LAUNCH_HOST_RESULT = 32,
} HybLaunchFlags;

#define HYB_MOST_HOST_RESULT_BYTES 256

/* What a kernel has allocated. It starts as zeros, and needs hyb_heap_release whatever the status of its launch. */
typedef struct {
  struct HybHeapBlock *blocks; /* on the CPU: see launch.h */
  const void *start;           /* on a GPU, in its memory */
  int64_t size;
  void *pool, *loan; /* the runtime's own */
} HybHeap;

HYB_API void hyb_heap_release(HybHeap *heap);
/* Whether the address can be that of a satellite's literal, and so is safe to read. */
HYB_API int32_t hyb_may_be_constant(const void *address, int32_t is_on_gpu);

typedef struct {
  HybSatellite *satellite;
  void *stream;    /* from hyb_cuda_stream_create, or null */
  void *arguments; /* HybEntryPoint.arguments_size bytes, 16-aligned or not; relocations write to them */
  HybBuffer *buffers;
  const HybRelocation *relocations;
  int64_t relocation_count;
  int64_t statics_offset; /* of the block of statics, in buffers[statics_buffer] */
  int32_t statics_buffer; /* or HYB_NO_BUFFER */
  int32_t buffer_count;
  int32_t entry_point; /* an index into HybManifest.entry_points */
  int32_t flags;       /* HybLaunchFlags */
  HybShape shape;
  int32_t unused;
  const int32_t *watch; /* for HybContext.watch, or null */
  /* If set, it is called on this thread after the relocations and before the upload, so that the caller can store
   * addresses in its PRIVATE buffers by itself; again if the launch starts again. Null in a recorded launch. */
  void (*on_placed)(void);
  HybHeap *heap;              /* unless null, it gets the launch's heap, which otherwise ends with the kernel */
  struct HybSignals *signals; /* for HybContext.signals, or null. A launch that has them waits */
} HybLaunch;

typedef struct {
  HybFault fault;        /* kind is HYB_FAULT_NONE unless the status is HYB_FAULTED */
  const uint8_t *output; /* the kernel's log, also after a fault; valid until this thread's next launch */
  int64_t output_size;
  int32_t output_overflowed; /* some records found no room */
  int32_t unused;
} HybLaunchResult;

/* Uploads, runs, waits and downloads. It changes only the host bytes that the kernel stored. After a fault all of those
 * have come back, unless it was a trial that is undone, and the next launch works.
 * It first waits for earlier launches that may write host bytes that it uses, or use bytes that it may write, unless
 * both work on `host` itself.
 * Once several threads have launched on a GPU, launches without a stream get their own, and take turns to write a
 * resident buffer. They still come after all that is queued on the null stream and those that it waits for.
 * A CUDA launch does not wait if it has a stream, all its buffers are resident, and its kernel is not staged and needs
 * no heap, output or grid sync. Its fault, if any, goes to hyb_take_deferred_fault. */
HYB_API HybStatus hyb_launch(const HybLaunch *launch, HybLaunchResult *result);

typedef enum { HYB_VALUES_ELEMENTS, HYB_VALUES_OBJECT, HYB_VALUES_STATIC } HybValuesKind;

/* Host memory in the device's layout. */
typedef struct {
  const void *first;
  int64_t count; /* of elements */
  int32_t kind;  /* HybValuesKind */
  int32_t type;
  int32_t field; /* of a static: an index into HybManifest.statics */
  int32_t unused;
} HybValues;

/* HYB_ERROR_HOST_POINTER if a CUDA kernel follows a pointer in these that this thread's device cannot. `origin` is for
 * the message. hyb_launch does the same for the arguments, and for the arrays that are arguments. */
HYB_API HybStatus hyb_check_pointers(const HybSatellite *satellite, int32_t entry_point, const HybValues *values,
                                     const char *origin);

/* HYB_FAULTED, once, if a finished launch that did not wait has faulted; an error if the driver keeps it from being
 * taken; else HYB_OK. Cheap: call it after every synchronisation and host refresh. The fault's position refers to the
 * manifest of `*satellite`. */
HYB_API HybStatus hyb_take_deferred_fault(HybSatellite **satellite, HybFault *fault);

/* For HybPrimitives: runs the CUB routine `name` of a CUDA satellite on this thread's device, and waits. `arrays` and
 * the rest are as in hybridizer/cub_call.h; both are resident, or the second is all zeros, and `offsets` are the bytes
 * to skip in each. `*is_done` is 0, and nothing has changed, if its CUB library has no such routine or that declines
 * the input. */
HYB_API HybStatus hyb_run_cub(HybSatellite *satellite, const char *name, HybBuffer arrays[2], const int64_t offsets[2],
                              int64_t count, void *total, void *stream, int32_t *is_done);

/* Recordings: launches that are kept, to be run again and again with one call. On CUDA they make a graph. */

typedef struct HybRecording HybRecording;

HYB_API HybStatus hyb_recording_create(HybRecording **recording);
HYB_API void hyb_recording_destroy(HybRecording *recording);

/* Appends a copy of the launch, without its stream, and runs nothing. Its resident buffers must outlive the replays.
 * The others must be UPLOAD and no more, and keep the bytes that they have now. The kernel must need no output. */
HYB_API HybStatus hyb_recording_add(HybRecording *recording, const HybLaunch *launch);

/* Runs the launches in order on this thread's device, and waits where hyb_launch would. A fault's position refers to
 * the manifest of `*satellite`; the launches after the faulting one may have run or not. */
HYB_API HybStatus hyb_recording_replay(HybRecording *recording, void *stream, HybSatellite **satellite,
                                       HybFault *fault);

/* The device, as the CUDA runtime API shows it.
 * Without a GPU, or if HYBRIDIZER_FLAVOR names a CPU flavor, there is one stand-in device whose memory is the host's
 * and whose work is done when the call returns. */

/* HYB_OK if the driver loads and has a GPU, whatever HYBRIDIZER_FLAVOR says; else HYB_ERROR_NO_DEVICE and the cause. */
HYB_API HybStatus hyb_find_gpu(void);

/* 1 if there is a driver and HYBRIDIZER_FLAVOR allows it. Quick, since it does not start the driver. */
HYB_API int32_t hyb_may_use_gpu(void);

/* Gives the idle memory of the pool of this thread's GPU back to the driver. */
HYB_API HybStatus hyb_trim_memory(void);

/* 1 if the functions below serve the stand-in device. */
HYB_API int32_t hyb_device_is_stand_in(void);

/* Sets this thread's device and gives the one before. Unlike hyb_cuda_set_device, it opens no GPU; -1 if none has that
 * number. */
HYB_API int32_t hyb_exchange_device(int32_t ordinal);

/* A cudaError_t with the numbers of CUDA 10.1 and later: 0 is success. */
typedef int32_t HybCudaError;

/* The fields of cudaDeviceProp that have these meanings. */
typedef struct {
  char name[256];
  int64_t total_global_memory;
  int32_t major;
  int32_t minor;
  int32_t multiprocessor_count;
  int32_t warp_size;
  int32_t max_threads_per_block;
  int32_t max_threads_per_multiprocessor;
  int32_t max_block_size[3];
  int32_t max_grid_size[3];
  int32_t shared_memory_per_block;
  int32_t shared_memory_per_block_opt_in;
  int32_t shared_memory_per_multiprocessor;
  int32_t total_constant_memory;
  int32_t registers_per_block;
  int32_t registers_per_multiprocessor;
  int32_t clock_rate;        /* kHz */
  int32_t memory_clock_rate; /* kHz */
  int32_t memory_bus_width;
  int32_t l2_cache_size;
  int32_t async_engine_count;
  int32_t concurrent_kernels;
  int32_t cooperative_launch;
  int32_t integrated;
  int32_t unified_addressing;
  int32_t managed_memory;
  int32_t can_map_host_memory;
  int32_t ecc_enabled;
  int32_t pci_bus_id;
  int32_t pci_device_id;
} HybDeviceProperties;

/* As cudaMemcpyKind. */
typedef enum {
  HYB_COPY_HOST_TO_HOST,
  HYB_COPY_HOST_TO_DEVICE,
  HYB_COPY_DEVICE_TO_HOST,
  HYB_COPY_DEVICE_TO_DEVICE,
  HYB_COPY_DEFAULT,
} HybCopyKind;

HYB_API HybCudaError hyb_cuda_get_device_count(int32_t *count);
HYB_API HybCudaError hyb_cuda_get_device(int32_t *ordinal);
HYB_API HybCudaError hyb_cuda_set_device(int32_t ordinal); /* for this thread, launches included */
HYB_API HybCudaError hyb_cuda_get_device_properties(HybDeviceProperties *properties, int32_t ordinal);
HYB_API HybCudaError hyb_cuda_device_synchronize(void);
HYB_API HybCudaError hyb_cuda_device_set_cache_config(int32_t preference); /* a cudaFuncCache */

HYB_API HybCudaError hyb_cuda_get_last_error(void); /* of this thread's hyb_cuda calls; resets it */
HYB_API HybCudaError hyb_cuda_peek_at_last_error(void);
HYB_API HybCudaError hyb_cuda_set_last_error(HybCudaError error);  /* and gives it */
HYB_API const char *hyb_cuda_get_error_string(HybCudaError error); /* never null */

HYB_API HybCudaError hyb_cuda_malloc(void **address, int64_t size);
HYB_API HybCudaError hyb_cuda_free(void *address);
HYB_API HybCudaError hyb_cuda_malloc_host(void **address, int64_t size);
HYB_API HybCudaError hyb_cuda_free_host(void *address);
HYB_API HybCudaError hyb_cuda_mem_get_info(int64_t *free_bytes, int64_t *total_bytes);
HYB_API HybCudaError hyb_cuda_memcpy(void *to, const void *from, int64_t size, int32_t kind); /* a HybCopyKind */
HYB_API HybCudaError hyb_cuda_memcpy_async(void *to, const void *from, int64_t size, int32_t kind, void *stream);
HYB_API HybCudaError hyb_cuda_memset(void *address, int32_t value, int64_t size);
HYB_API HybCudaError hyb_cuda_memset_async(void *address, int32_t value, int64_t size, void *stream);

/* Streams and events are the driver's own handles, so other CUDA libraries accept them. */
HYB_API HybCudaError hyb_cuda_stream_create(void **stream);
HYB_API HybCudaError hyb_cuda_stream_synchronize(void *stream);
HYB_API HybCudaError hyb_cuda_stream_destroy(void *stream);

HYB_API HybCudaError hyb_cuda_event_create(void **event);
HYB_API HybCudaError hyb_cuda_event_record(void *event, void *stream);
HYB_API HybCudaError hyb_cuda_event_synchronize(void *event);
HYB_API HybCudaError hyb_cuda_event_elapsed_time(float *milliseconds, void *start, void *stop);
HYB_API HybCudaError hyb_cuda_event_destroy(void *event);

/* OpenGL objects, CUDA arrays and surfaces. The stand-in has none, and answers cudaErrorNotSupported.
 * Handles and flags are the driver's own. */
HYB_API HybCudaError hyb_cuda_gl_register_buffer_object(uint32_t buffer);
HYB_API HybCudaError hyb_cuda_gl_unregister_buffer_object(uint32_t buffer);
HYB_API HybCudaError hyb_cuda_graphics_gl_register_buffer(void **resource, uint32_t buffer, uint32_t flags);
HYB_API HybCudaError hyb_cuda_graphics_gl_register_image(void **resource, uint32_t image, uint32_t target,
                                                         uint32_t flags);
HYB_API HybCudaError hyb_cuda_graphics_unregister_resource(void *resource);
HYB_API HybCudaError hyb_cuda_graphics_resource_set_map_flags(void *resource, uint32_t flags);
HYB_API HybCudaError hyb_cuda_graphics_map_resources(int32_t count, void **resources, void *stream);
HYB_API HybCudaError hyb_cuda_graphics_unmap_resources(int32_t count, void **resources, void *stream);
HYB_API HybCudaError hyb_cuda_graphics_resource_get_mapped_pointer(void **address, int64_t *size, void *resource);
HYB_API HybCudaError hyb_cuda_graphics_sub_resource_get_mapped_array(void **array, void *resource, uint32_t index,
                                                                     uint32_t level);

/* As cudaChannelFormatDesc. */
typedef struct {
  int32_t bits[4];
  int32_t kind; /* 0 signed, 1 unsigned, 2 float */
} HybChannelFormat;

HYB_API HybCudaError hyb_cuda_malloc_array(void **array, const HybChannelFormat *format, int64_t width, int64_t height,
                                           uint32_t flags);
HYB_API HybCudaError hyb_cuda_free_array(void *array);
/* `resource_type` is a cudaResourceType, and only 0, an array, makes a surface. */
HYB_API HybCudaError hyb_cuda_create_surface_object(uint64_t *surface, int32_t resource_type, void *array);
HYB_API HybCudaError hyb_cuda_destroy_surface_object(uint64_t surface);

#ifdef __cplusplus
}
#endif

#endif
