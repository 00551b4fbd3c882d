/* refusals.c: the parts of .NET that can never run in a kernel. Stopping at their door gives a message about the cause,
 * and keeps us from walking through the whole framework. */
#include "import/importer.h"

#include "types/hierarchy.h"
#include "types/members.h"

typedef struct {
  const char *prefix; /* of Namespace.Type::Method; the first match decides */
  DiagnosticCode code;
} Refusal;

#define ALLOWED DIAGNOSTIC_COUNT

static const Refusal refusals[] = {
    {"System.Threading.Interlocked::", ALLOWED},
    {"System.Threading.Volatile::", ALLOWED},
    {"System.Threading.LazyInitializer::", ALLOWED},
    {"System.Threading.LockRecursionException::", ALLOWED},
    {"System.Threading.SynchronizationLockException::", ALLOWED},
    {"System.Threading.SpinLock::", ALLOWED},
    {"System.Threading.SpinWait::", ALLOWED},
    {"System.Threading.ThreadLocal`1", ALLOWED},
    {"System.Collections.Concurrent.Concurrent", ALLOWED},
    {"System.Collections.Concurrent.IProducerConsumerCollection`1::", ALLOWED},
    {"System.Environment::get_IsSingleProcessor", ALLOWED},
    {"System.Threading.Tasks.ParallelLoopResult::", ALLOWED},
    {"System.Threading.Tasks.ParallelOptions::", ALLOWED},
    {"System.Threading.Tasks.TaskScheduler::get_Default", ALLOWED},
    {"System.Threading.CancellationToken::get_CanBeCanceled", ALLOWED},
    {"System.Threading.CancellationToken::get_None", ALLOWED},
    {"System.Threading.CancellationToken::get_IsCancellationRequested", ALLOWED},
    {"System.Threading.CancellationToken::Throw", ALLOWED},
    {"System.Threading.CancellationToken::op_", ALLOWED},
    {"System.Threading.CancellationToken::Equals", ALLOWED},
    {"System.Threading.CancellationTokenSource::get_IsCancellationRequested", ALLOWED},
    {"System.Threading.CancellationTokenSource::get_Token", ALLOWED},
    {"System.Threading.CancellationToken::.ctor", ALLOWED},
    {"System.Collections.Concurrent.OrderablePartitioner`1::.ctor", ALLOWED},
    {"System.Collections.Concurrent.OrderablePartitioner`1::set_", ALLOWED},
    {"System.Collections.Concurrent.Partitioner`1::.ctor", ALLOWED},
    {"System.IO.BinaryReader::", ALLOWED},
    {"System.IO.BinaryWriter::", ALLOWED},
    {"System.IO.BufferedStream::", ALLOWED},
    {"System.IO.MemoryStream::", ALLOWED},
    {"System.IO.Path::ChangeExtension", ALLOWED},
    {"System.IO.Path::Combine", ALLOWED},
    {"System.IO.Path::GetDirectoryName", ALLOWED},
    {"System.IO.Path::GetExtension", ALLOWED},
    {"System.IO.Path::GetFileName", ALLOWED},
    {"System.IO.Path::GetPathRoot", ALLOWED},
    {"System.IO.Path::HasExtension", ALLOWED},
    {"System.IO.Path::IsPathRooted", ALLOWED},
    {"System.IO.Path::Join", ALLOWED},
    {"System.IO.PathInternal::", ALLOWED},
    {"System.IO.Stream", ALLOWED},
    {"System.IO.String", ALLOWED},
    {"System.IO.Text", ALLOWED},
    {"System.IO.UnmanagedMemoryStream::", ALLOWED},
    {"System.Threading.Tasks.Task::get_CompletedTask", ALLOWED},
    {"System.Runtime.InteropServices.Marshal::Copy", ALLOWED},
    {"System.Runtime.InteropServices.Marshal::Read", ALLOWED},
    {"System.Runtime.InteropServices.Marshal::Write", ALLOWED},
    {"System.Runtime.InteropServices.Marshal::UnsafeAddrOfPinnedArrayElement", ALLOWED},
    {"System.Diagnostics.Stopwatch::", ALLOWED},
    {"System.Environment::get_Is64Bit", ALLOWED},
    {"System.Environment::get_ProcessorCount", ALLOWED},
    {"System.Net.IPAddress::HostToNetworkOrder", ALLOWED},
    {"System.Net.IPAddress::NetworkToHostOrder", ALLOWED},
    {"System.Net.WebUtility", ALLOWED},
    {"System.Threading.Thread::Volatile", ALLOWED},

    {"System.Threading.Monitor::", DIAGNOSTIC_LOCK},
    {"System.Threading.", DIAGNOSTIC_THREADING},
    {OUR_NAMESPACE ".InlineKernels::", DIAGNOSTIC_THREADING},
    {"System.Runtime.CompilerServices.Async", DIAGNOSTIC_THREADING},
    {"System.Collections.Concurrent.", DIAGNOSTIC_THREADING},
    {"System.Reflection.", DIAGNOSTIC_REFLECTION},
    {"System.Type::", DIAGNOSTIC_REFLECTION},
    {"System.RuntimeType", DIAGNOSTIC_REFLECTION},
    {"System.Activator::", DIAGNOSTIC_REFLECTION},
    {"System.Linq.Expressions.", DIAGNOSTIC_REFLECTION},
    {"System.Runtime.CompilerServices.CallSite", DIAGNOSTIC_REFLECTION},
    {"Microsoft.CSharp.", DIAGNOSTIC_REFLECTION},
    {"System.IO.", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Net.", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Console::", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Environment::", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Diagnostics.", DIAGNOSTIC_INPUT_OUTPUT},
    {"Interop", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Delegate::", DIAGNOSTIC_DELEGATE},
    {"System.MulticastDelegate::", DIAGNOSTIC_DELEGATE},
    {"System.Enum::", DIAGNOSTIC_LIBRARY},
    {"System.ValueType::Equals", DIAGNOSTIC_LIBRARY},
    {"System.ValueType::GetHashCode", DIAGNOSTIC_LIBRARY},
    {"System.GC::", DIAGNOSTIC_LIBRARY},
    /* A handle leads into the host's heap, and the IL that follows one looks harmless. */
    {"System.WeakReference", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.DependentHandle::", DIAGNOSTIC_LIBRARY},
    /* These lead into ICU. */
    {"System.Globalization.CultureInfo::.ctor", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.CultureInfo::Create", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.CultureInfo::GetCulture", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.CultureInfo::set_Current", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.CompareInfo::Icu", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.CompareInfo::GetCompareInfo", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.IdnMapping::", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.RegionInfo::", DIAGNOSTIC_LIBRARY},

    {"Microsoft.VisualBasic.CompilerServices.ProjectData::", DIAGNOSTIC_LIBRARY},
    {"System.Resources.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.Intrinsics.Arm.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.Intrinsics.X86.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.InteropServices.Marshal::", DIAGNOSTIC_LIBRARY},
    {"System.Text.Json.JsonSerializer", DIAGNOSTIC_REFLECTION},
    {"System.Text.RegularExpressions.Symbolic.", DIAGNOSTIC_LIBRARY},
};

static DiagnosticCode verdict_on(const Method *method) {
  if (!method->owner->assembly->is_library) return ALLOWED;
  /* In whichever namespace, but for the text with the stack trace. */
  if (type_is_exception(method->owner)) return text_equal(method->name, "ToString") ? DIAGNOSTIC_LIBRARY : ALLOWED;
  const char *name = text_format(method->owner->universe->arena, "%s::%s", method->owner->full_name, method->name);
  for (int i = 0; i < COUNT_OF(refusals); i++)
    if (text_starts_with(name, refusals[i].prefix)) return refusals[i].code;
  return ALLOWED;
}

bool import_is_refused(const Method *method) {
  return verdict_on(method) != ALLOWED;
}

Instruction *import_refusal(Builder *builder, const Method *method) {
  DiagnosticCode code = verdict_on(method);
  Type *result = method->signature.result;
  if (code == ALLOWED) return NULL;
  return build_unsupported(builder, result, code, "a kernel cannot call '%s'", method_display_name(method));
}
