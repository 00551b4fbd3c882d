/* constructors.h: static constructors, which only the host can run.
 * Where a program could tell when one runs, kernels check the state of its class at each use, and fault unless it has
 * run. A launch with such a class pending is a trial. If it comes to the class, the runtime undoes it, and the host
 * runs the constructor and launches again. That moves the constructor to the start of the launch; where the order could
 * matter, the host calls the method in .NET instead, this once. */
#ifndef HYBRIDIZER_CONSTRUCTORS_H
#define HYBRIDIZER_CONSTRUCTORS_H

/* The int32 in a static named .cctor. */
typedef enum { HYB_CONSTRUCTOR_HAS_RUN, HYB_CONSTRUCTOR_IS_PENDING, HYB_CONSTRUCTOR_HAS_THROWN } HybConstructorState;

/* HybStaticUse.access for such a static. The last three say what the kernel may do before it comes to the class. */
typedef enum {
  HYB_CONSTRUCTOR_RUNS_AHEAD = 1 << 8, /* nothing can tell, or a trial could not be undone */
  HYB_CONSTRUCTOR_IS_CHECKED = 1 << 9,
  HYB_CONSTRUCTOR_FOLLOWS_EFFECTS = 1 << 10,
  HYB_CONSTRUCTOR_FOLLOWS_CONFLICT = 1 << 11,          /* both use one static, and one of them assigns it */
  HYB_CONSTRUCTOR_FOLLOWS_POSSIBLE_CONFLICT = 1 << 12, /* both may use one object, or print */
} HybConstructorUse;

#endif
