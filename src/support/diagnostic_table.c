#include "support/diagnostic_table.h"

const DiagnosticInfo diagnostic_table[] = {
    [DIAGNOSTIC_USAGE] = {"HYB0001", SEVERITY_ERROR, "The command line is wrong", "run 'hybridizer --help'",
                          "An option is unknown, lacks its value or has a value that the transcoder does not support."},
    [DIAGNOSTIC_FILE] = {"HYB0002", SEVERITY_ERROR, "A file cannot be read or written",
                         "check the path, its permissions and the free space",
                         "The message gives the file and the operating system's reason."},
    [DIAGNOSTIC_BAD_ASSEMBLY] = {"HYB0003", SEVERITY_ERROR, "A file is not a valid .NET assembly",
                                 "rebuild it, and pass the .dll that the C# compiler wrote",
                                 "The file is truncated, damaged, or not a .NET assembly. A program's native launcher "
                                 "is a common mistake: pass "
                                 "the .dll beside it."},
    [DIAGNOSTIC_NO_SYMBOLS] =
        {"HYB0004", SEVERITY_WARNING, "An assembly has no usable PDB",
         "compile with <DebugType>embedded</DebugType>, or with portable and keep the PDB beside the assembly",
         "The PDB of the program, or of a library that kernels call, is missing, damaged or from another build. "
         "Kernels "
         "still work, but messages have no line in that assembly, and generated code has no local names."},
    [DIAGNOSTIC_NO_ENTRY_POINT] =
        {"HYB0005", SEVERITY_ERROR, "There is nothing to translate",
         "mark a method with [EntryPoint], or call runner.For",
         "Translation starts from the methods marked [EntryPoint] and from calls of runner.For and runner.Run, and the "
         "inputs have none. An empty satellite would only fail later, at the first launch."},
    [DIAGNOSTIC_LIMIT] =
        {"HYB0006", SEVERITY_ERROR, "A limit of the transcoder is exceeded",
         "simplify the kernel; a generic that calls itself with a larger type argument has no finite translation",
         "Every generic instance is translated ahead of time, so their number and nesting are limited, as is the "
         "transcoder's memory. The message gives the limit."},
    [DIAGNOSTIC_UNRESOLVED] =
        {"HYB0007", SEVERITY_ERROR, "A referenced type or member is missing",
         "put the assembly that defines it beside the input, or list it in REFERENCES",
         "A kernel reaches code in an assembly that is not among the inputs, beside them or in .NET, or the assembly "
         "that was found is another version. Code that no kernel reaches may refer to anything."},
    [DIAGNOSTIC_INTERNAL] =
        {"HYB0008", SEVERITY_ERROR, "The transcoder found a fault in itself",
         "rebuild the assembly, in case it is damaged; then please report it, with the kernel",
         "A pass left the intermediate representation inconsistent. Nothing is written, since the result could be "
         "wrong."},
    [DIAGNOSTIC_BUILTINS] = {"HYB0009", SEVERITY_ERROR, "A .builtins file is not well-formed XML",
                             "mend the XML at that place",
                             "The file is read as UTF-8 or UTF-16, or as ISO-8859-1 if its first line declares that."},
    [DIAGNOSTIC_MISSING_DOTNET] =
        {"HYB0010", SEVERITY_ERROR, "The runtime of the program's .NET is not installed",
         "install that runtime, or set HybridizerFrameworkDirectory to a copy of it; or run on the one that is there, "
         "through TargetFramework or <RollForward>Major</RollForward>",
         "The methods of .NET that a kernel calls are translated from the runtime's own IL, and its versions give "
         "different results. A later one stands in only for kernels that keep to the language and to everyday "
         "methods, such as those of spans and Math.Min."},
    [DIAGNOSTIC_LOCK] =
        {"HYB0102", SEVERITY_ERROR, "A kernel cannot use this part of Monitor",
         "use a lock statement, and end one parallel loop where threads would wait for each other",
         "Wait, Pulse and synchronized methods are not translated. The thread that is awaited may not have started."},
    [DIAGNOSTIC_THREADING] = {"HYB0103", SEVERITY_ERROR, "A kernel cannot use tasks, threads or async",
                              "use Parallel.For(from, to, i => ...) in the kernel, and keep tasks on the host",
                              "There is no scheduler on the device."},
    [DIAGNOSTIC_REFLECTION] =
        {"HYB0104", SEVERITY_ERROR, "A kernel cannot use reflection or dynamic",
         "use an interface, a generic or 'is', or look the value up on the host",
         "The device has no type metadata. A Type can be compared, hashed and asked for its name and kind."},
    [DIAGNOSTIC_INPUT_OUTPUT] =
        {"HYB0105", SEVERITY_ERROR, "A kernel cannot use the operating system",
         "do this on the host and pass the data as a parameter",
         "Files, the network, processes and console input exist on the host only. Console.Write and "
         "Console.WriteLine work."},
    [DIAGNOSTIC_NO_BODY] =
        {"HYB0106", SEVERITY_ERROR, "A method has no IL",
         "write it in C#, or name a device function with [IntrinsicFunction]",
         "The method is extern, such as a [DllImport], so its code exists only for the host's processor."},
    [DIAGNOSTIC_LIBRARY] =
        {"HYB0107", SEVERITY_ERROR, "A method of .NET cannot run in a kernel",
         "compute the value on the host and pass it as a parameter, or write the method in C#",
         "Methods of .NET are translated from their IL. This one depends on a part of the .NET runtime that the device "
         "does not have; the message says which."},
    [DIAGNOSTIC_CONSTRUCT] =
        {"HYB0108", SEVERITY_ERROR, "A construct has no translation",
         "call a C# method, keep an array in a variable of its own type, or make the type a struct without references",
         "These are the rare corners of IL: unmanaged function pointers, variable argument lists, typed "
         "references, classes with an explicit layout, and "
         "conversions between arrays that are stored differently on the device."},
    [DIAGNOSTIC_DELEGATE] = {"HYB0109", SEVERITY_ERROR, "A delegate in a kernel has no identity",
                             "call it through its own delegate type, and compare it with '=='",
                             "On the device a delegate is a value, not an object: it cannot be compared by reference, "
                             "or asked for its Method or Target."},
    [DIAGNOSTIC_IGNORED] =
        {"HYB0110", SEVERITY_ERROR, "A kernel reaches something marked [HybridizerIgnore]",
         "remove the attribute, or the use",
         "The attribute says that the member does not exist on this flavor, so a kernel cannot use it there."},
    [DIAGNOSTIC_PARTIAL] =
        {"HYB0112", SEVERITY_WARNING, "A kernel has a path that it cannot run",
         "nothing is wrong if the kernel's data never leads there; otherwise do that work on the host",
         "A branch, an error message or an override needs what the device does not have, such as a file, reflection or "
         "a culture's rules. A launch that comes to it throws NotSupportedException with the line and the reason, and "
         "no handler in the kernel can catch that. The warning names the nearest such place, once for each kernel. "
         "Where every launch must come to it, it is an error instead, with the code for its cause."},
    [DIAGNOSTIC_LAYOUT] =
        {"HYB0114", SEVERITY_ERROR, "Code depends on where .NET puts a field",
         "name each field, or put the fields in a struct without references",
         "In a kernel an object holds only the fields that are used, and a struct that holds references keeps its "
         "fields in their declared order, with arrays and delegates wider than in .NET. A span, a pointer or a cast "
         "that leads from one such field to another would find other data."},
    [DIAGNOSTIC_SIGNATURE] = {"HYB0201", SEVERITY_ERROR, "An entry point has a signature that cannot be launched",
                              "launch a method with a body, static or of a class; pass large structs by ref, and store "
                              "in an array what it cannot return",
                              "An entry point is a method with a body, of a class, with at most 3,584 bytes of "
                              "parameters. It returns nothing, or one value that outlives the launch: no ref, span or "
                              "task. A kernel that runs on every thread has no one value to return."},
    [DIAGNOSTIC_NO_INSTANCE] =
        {"HYB0202", SEVERITY_WARNING, "A generic entry point has no known instance",
         "call it in host code, or add [HybridRegisterTemplate(Specialize = typeof(Kernels<float>))]",
         "Instances are found in the program's own code. One that is made only through reflection must be registered."},
    [DIAGNOSTIC_HIDDEN_LOOP] =
        {"HYB0204", SEVERITY_ERROR, "A parallel loop cannot be shared among the threads",
         "call the method that holds the loop directly",
         "In a kernel that reads thread indices, every thread runs the method. A Parallel.For that is reached through "
         "recursion, a virtual call or a delegate would run each index once per thread."},
    [DIAGNOSTIC_SEQUENTIAL_LOOP] =
        {"HYB0205", SEVERITY_WARNING, "A parallel loop runs on one thread",
         "call the method that holds the loop directly",
         "A Parallel.For that is reached through recursion, a virtual call or a delegate gives the right result, but "
         "runs sequentially."},
    [DIAGNOSTIC_WRITES_IN] =
        {"HYB0206", SEVERITY_WARNING, "A kernel writes a parameter marked [In]",
         "remove [In]; pass a copy if you counted on the writes being dropped",
         "[In] never changes a result, so the parameter is copied back and the host sees what the kernel wrote."},
    [DIAGNOSTIC_READS_OUT] =
        {"HYB0207", SEVERITY_WARNING, "A kernel may read or skip some of a parameter marked [Out]",
         "remove [Out]; clear the array first if you counted on zeros",
         "[Out] never changes a result, so all is uploaded that the kernel is not proved to store before it reads it. "
         "Where that depends on the arguments or the shape, the first such launch writes this warning to stderr."},
    [DIAGNOSTIC_RUNS_ONCE] =
        {"HYB0208", SEVERITY_WARNING, "A header's function is called by one thread only",
         "if it expects every thread, pass it threadIdx.x; if once is right, put the call in Parallel.For(0, 1, ...)",
         "A kernel that reads no thread index and has no parallel loop runs once, as in .NET. The transcoder cannot "
         "see whether a function in a header reads the index itself."},
    [DIAGNOSTIC_BLOCK_LOOP] =
        {"HYB0209", SEVERITY_ERROR, "A parallel loop would not mean what it does in .NET",
         "read no thread index in this kernel, or write all of it for threads, with no Parallel.For",
         "In a kernel that reads a thread index, every thread runs the method, with variables of its own, and each "
         "takes some of a Parallel.For's indices. So all threads must come to the loop with the same bounds, its "
         "results must go to the kernel's arguments or to statics, and the code around it must bear repeating."},

    /* Likely bugs, and hints. */
    [DIAGNOSTIC_SPLIT_BARRIER] =
        {"HYB0301", SEVERITY_WARNING, "Only some threads may reach a barrier",
         "put the condition around the work, and let every thread reach the barrier",
         "A return, branch or loop that depends on the thread comes before the barrier. Threads that have returned "
         "leave their part of shared memory unwritten, and threads that wait at different barriers can hang a GPU. The "
         "code is sound only if every launch makes the condition the same for a whole block."},
    [DIAGNOSTIC_UNWRITTEN_OUT] = {"HYB0302", SEVERITY_WARNING, "A kernel never writes a parameter marked [Out]",
                                  "store the results in its elements, or remove [Out]",
                                  "The parameter keeps the values that the host gave it. Assigning a new array to the "
                                  "parameter does not count: as in .NET, the caller does not see that."},
    [DIAGNOSTIC_NATIVE_LAYOUT] =
        {"HYB0303", SEVERITY_ERROR, "A struct does not match its [IntrinsicType]",
         "give it the native type's size and offsets, with padding fields or [StructLayout]",
         "A native function would read other bytes than C# wrote, or an address that is not aligned for its type. The "
         "C++ compiler reports this as a failed assertion, at the C# line that calls the function."},
    [DIAGNOSTIC_STRIDE] =
        {"HYB0304", SEVERITY_NOTE, "Neighbouring threads use distant memory",
         "let threadIdx.x or the index of Parallel.For choose the column, or keep an array for each field",
         "A hint, given on request. A GPU fetches 32 bytes at a time and shares each fetch among the threads of a "
         "warp. "
         "Accesses that are 32 bytes or more apart cost a fetch each."},
    [DIAGNOSTIC_DOUBLES] =
        {"HYB0305", SEVERITY_NOTE, "Floats go through double arithmetic", "use MathF, and literals that end in f",
         "A hint, given on request. Math.Sqrt or a literal such as 0.5 makes the whole expression double, which most "
         "GPUs compute many times slower. The change can alter the last bit of the result. To keep the precision "
         "without the hint, hold the value in a double variable."},
    [DIAGNOSTIC_HOST_AGGREGATE] =
        {"HYB0306", SEVERITY_WARNING, "A handler around a launch waits for an AggregateException",
         "catch the exception that the loop throws as well, or Exception",
         "Called directly, a Parallel.For wraps what its body throws in an AggregateException. A launch throws that "
         "exception itself, so it passes this handler by."},
    [DIAGNOSTIC_RACE] =
        {"HYB0307", SEVERITY_WARNING, "The iterations of a parallel loop race",
         "iterations run at the same time and in any order; CHECK_SHARED_MEMORY finds the races that depend on data",
         "Two iterations use one variable, element or collection with no lock, and one of them changes it. The result "
         "differs from run to run, in .NET too, and a GPU loses nearly every such update. The message gives the fix."},

    /* How loops were tuned. */
    [DIAGNOSTIC_TUNED] = {"HYB0401", SEVERITY_NOTE, "What was done to speed a loop up", "nothing needs to change",
                          "Printed with REPORT_LOOPS. Where a step rests on a test of the arguments and that test "
                          "fails, the loop runs as it is written."},
    [DIAGNOSTIC_NOT_TUNED] = {"HYB0402", SEVERITY_NOTE, "Why a loop was not sped up in some way",
                              "see docs/performance.md for what each step needs",
                              "Printed with REPORT_LOOPS. The loop gives the same results either way."},

    /* The SIMD flavors. */
    [DIAGNOSTIC_NOT_VECTORISED] =
        {"HYB0501", SEVERITY_NOTE, "A loop or kernel is not vectorised",
         "move what the note names out of the loop, or into a loop of its own",
         "On AVX, AVX2 and AVX512 it gives the same result on all cores, but one iteration or thread at a time. "
         "The note says what stands in the way, and where."},
    [DIAGNOSTIC_VECTORISED] =
        {"HYB0502", SEVERITY_NOTE, "A loop or kernel is vectorised", "turn REPORT_LOOPS off to hide these notes",
         "Its iterations or threads run 8 at a time on AVX and AVX2, and 16 at a time on AVX512."},

    /* Tracing. */
    [DIAGNOSTIC_UNTRACED_LOOP] =
        {"HYB0601", SEVERITY_WARNING, "A direct call cannot name the trace lines of a loop",
         "write Parallel.For without its namespace, or give KernelTrace.Write the index as its id",
         ".NET does not tell a method which iteration called it. So a build with a trace level makes the name "
         "Parallel stand for a class that notes the index, and this loop was reached by another name."},
};

const int diagnostic_table_count = DIAGNOSTIC_COUNT;
const char *const severity_names[] = {"note", "warning", "error"};
