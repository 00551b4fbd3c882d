using System.IO;

namespace Hybridizer.KernelLibrary;

// A kernel starts no task, so none can be in progress.
[Replaces("System.IO.StreamReader"), Replaces("System.IO.StreamWriter")]
static class Streams
{
    public static void CheckAsyncTaskInProgress(StreamReader reader) { }
    public static void CheckAsyncTaskInProgress(StreamWriter writer) { }
}
