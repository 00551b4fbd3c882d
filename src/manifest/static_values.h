/* static_values.h: the statics of a C host, as their initialisers left them at build time. StaticValues.cs in
 * src/host-data/ writes them. A library exports them as STATIC_VALUES_SYMBOL; in a CUDA satellite they follow the fat
 * binary, as the end of its image. Every number is an int64.
 *
 *   StaticValuesHeader
 *   uses        a StaticsUse for each entry point
 *   fresh       FreshStatic
 *   roots       StaticRoot
 *   links       the offset in the image of each pointer, which holds an offset too
 *   image       the block of statics and all that it reaches, in the kernels' layout, padded to 8 bytes
 *   size        of all this */
#ifndef HYBRIDIZER_STATIC_VALUES_H
#define HYBRIDIZER_STATIC_VALUES_H

#include <stdint.h>

#define STATIC_VALUES_SYMBOL "hybridizer_statics"
#define STATIC_VALUES_MAGIC "HybStat1"

typedef struct {
  char magic[sizeof(int64_t)];
  int64_t fresh_count, root_count, link_count, image_size;
} StaticValuesHeader;

typedef enum {
  STATICS_ARE_USED = 1,
  STATICS_MAY_CHANGE = 2, /* some kernel may write what this one uses */
  STATICS_ARE_WRITTEN = 4,
  STATICS_ARE_FRESH = 8,
} StaticsUse;

/* One of .NET's statics, which each launch sets. */
typedef enum {
  FRESH_ZEROS,      /* `operand` bytes */
  FRESH_RANDOM,     /* likewise */
  FRESH_TIMES,      /* KernelEnvironment.Times; `operand` is Stopwatch.Frequency */
  FRESH_PROCESSORS, /* an int32 */
} FreshKind;

typedef struct {
  int64_t kind, offset, operand;
} FreshStatic;

/* A reference in the image that a kernel may assign. */
typedef struct {
  int64_t offset, type;
} StaticRoot;

#endif
