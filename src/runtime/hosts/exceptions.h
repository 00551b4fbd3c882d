/* exceptions.h: the class and the message of a C host's exception, which Faults.cs gives a .NET host. */
#ifndef RUNTIME_EXCEPTIONS_H
#define RUNTIME_EXCEPTIONS_H

#include "hosts/kernel_memory.h"
#include "hosts/logged_text.h"

/* What has to be read before the launch's heap ends. It starts as zeros. */
typedef struct {
  int32_t type;
  Utf16 message, parameter;
  int32_t *words; /* the message, if it is still to be formatted */
} ThrownObject;

void exception_read(const HybManifest *manifest, const HybFault *fault, KernelMemory *memory, ThrownObject *thrown);
/* Gives HYB_FAULTED, with that message. `log` may be null. */
HybStatus exception_report(const HybSatellite *satellite, const HybFault *fault, ThrownObject *thrown,
                           const uint8_t *log, Speller speller);
void exception_release(ThrownObject *thrown);

#endif
