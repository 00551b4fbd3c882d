/* buffer_names.h: what the C# program calls the buffers of a launch. */
#ifndef RUNTIME_BUFFER_NAMES_H
#define RUNTIME_BUFFER_NAMES_H

#include "request/request.h"

enum { BUFFER_NAME_BYTES = 256 };

/* As `values`, `Table` or `scene.Positions`; false if no parameter or static, nor a field of one, refers to it. */
bool buffer_name(const Launch *launch, int32_t buffer, char name[BUFFER_NAME_BYTES]);

/* The named buffers that travel in one direction, as " (a, b)", or "" if there are none. */
void buffer_names(const Launch *launch, HybBufferFlags direction, char names[BUFFER_NAME_BYTES]);

#endif
