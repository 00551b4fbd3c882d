/* system.h: the system layer, which is all that our C programs and libraries ask of the operating system. Outside this
 * folder they are ISO C. posix/ and windows/ implement it; platform.h, private_copy.h and CMakeLists.txt choose.
 *
 * Text is UTF-8. A path that the layer gives has slashes, and one that it takes may also have the system's own form.
 * A function that fails prints nothing and leaves the cause in errno. */
#ifndef SYSTEM_SYSTEM_H
#define SYSTEM_SYSTEM_H

#include "system/environment.h"
#include "system/files.h"
#include "system/libraries.h"
#include "system/memory.h"
#include "system/paths.h"
#include "system/processes.h"
#include "system/strings.h"
#include "system/threads.h"
#include "system/waiting.h"

#endif
