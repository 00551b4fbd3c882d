/* hosts.h: the rules that C# programs and C programs share: which flavor runs, which arguments are one memory, and
 * what a fault is called. The conventions are those of runtime.h. */
#ifndef HYBRIDIZER_HOSTS_H
#define HYBRIDIZER_HOSTS_H

#include <hybridizer/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Flavors. The runtime says which will do, and the host, which knows where its satellites are, looks for one. */

#define HYB_MOST_FLAVOR_CHOICES 4

typedef struct {
  const char *flavors[HYB_MOST_FLAVOR_CHOICES]; /* best first */
  int32_t count;                                /* at least 1 */
  int32_t is_forced;                            /* by HYBRIDIZER_FLAVOR */
  int32_t lacks_gpu;                            /* CUDA was wanted, and these stand in for it */
  int32_t unused;
} HybFlavorSearch;

/* `wanted` is a flavor or "AUTOCPU". `setting` is HYBRIDIZER_FLAVOR or "": the host reads it, since a .NET program
 * changes only its own copy of the environment. */
HYB_API HybStatus hyb_flavor_search_begin(const char *wanted, const char *setting, HybFlavorSearch *search);
/* If the host found a satellite, says once on stderr that it stands in for a GPU. If it found none, fails. */
HYB_API HybStatus hyb_flavor_search_end(const HybFlavorSearch *search, int32_t is_found);
/* Call it after hyb_satellite_prepare has failed for a search that was not forced. Returns 1 if no GPU here can run
 * that satellite and the program has nothing on one: then the machine counts as having none, and the host searches
 * again. */
HYB_API int32_t hyb_give_up_gpu(void);

/* Overlapping arguments */

/* Host memory that a kernel reaches through one parameter: a span, a ref, or an array of a C program. */
typedef struct {
  void *start;
  int64_t size;
  int32_t element_size;
  int32_t buffer; /* out: the one that holds it */
} HybView;

/* Makes one buffer of the views that overlap, directly or through others, so that they are one memory on every flavor.
 * An empty view joins only a buffer that lies on both sides of it. A buffer may start up to 7 bytes before its first
 * view, so that all of them stay aligned on a GPU; kernels do not reach those bytes through it.
 * `buffers` has room for one per view. Their flags are left 0. Returns how many there are. */
HYB_API int32_t hyb_join_views(HybView *views, int32_t count, HybBuffer *buffers);

/* Faults */

/* What a .NET host can add to a fault's message. */
typedef struct {
  const char *unlisted_type; /* the name of the class in values[0], if the manifest lacks it; else null */
  int32_t has_own_cause;     /* the host starts the message with words of its own, and asks for the rest */
  int32_t last_character;    /* of those words */
} HybDotnetFault;

/* The exception that .NET would have thrown: the full name of its class, and its Message. `dotnet` is null for a C
 * host. Each result takes the place of hyb_last_message's, and lasts as long. */
HYB_API const char *hyb_fault_exception(const HybSatellite *satellite, const HybFault *fault);
HYB_API const char *hyb_fault_message(const HybSatellite *satellite, const HybFault *fault,
                                      const HybDotnetFault *dotnet);

/* C hosts. The runtime does for them what .NET does for others: it keeps the statics, prints, and words exceptions. */

typedef struct HybProgram HybProgram;

/* `text_program` is the file of the satellite that formats what the kernels log, or empty. The result is never freed.
 */
HYB_API HybStatus hyb_program_open(HybSatellite *satellite, const void *text_program, int64_t text_program_size,
                                   HybProgram **program);

/* As hyb_launch, for a launch without statics whose `buffers` have room for HYB_STATICS_BUFFERS more. After
 * HYB_FAULTED the message is the exception's class and text. */
#define HYB_STATICS_BUFFERS 3
HYB_API HybStatus hyb_program_launch(HybProgram *program, HybLaunch *launch);
/* As hyb_take_deferred_fault, with such a message. */
HYB_API HybStatus hyb_program_take_fault(void);

/* For the build, which lays out those statics: a satellite with only its manifest, so of any flavor on any machine. */
HYB_API HybStatus hyb_satellite_describe(const char *path, HybSatellite **satellite);

#ifdef __cplusplus
}
#endif

#endif
