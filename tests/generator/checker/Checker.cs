using System.Diagnostics;
using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

// Most generated loops would otherwise stay scalar, for their gathers.
[assembly: AlwaysVectorise]

/// <summary>
/// Checks every generated kernel on the flavor in HYBRIDIZER_FLAVOR. A wrong kernel may crash, hang or spoil the GPU's
/// context, so they run in a child process, which is started again after each failure.
/// </summary>
static class Checker
{
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    // A kernel of numbers or a nest is a method, and a heap program is a class.
    static readonly MemberInfo[] Kernels = [.. typeof(Launched.Kernels)
        .GetMethods(BindingFlags.Public | BindingFlags.Static)
        .Concat<MemberInfo>(typeof(Checker).Assembly.GetTypes().Where(type => type.BaseType == typeof(HeapProgram)))
        .OrderBy(member => member.MetadataToken)];

    static int Main(string[] arguments)
    {
        if (arguments is [.., var first]) return CheckFrom(int.Parse(first));
        int done = 0, failed = 0, launches = 0, faults = 0;
        while (done < Kernels.Length)
        {
            using Process child = Process.Start(new ProcessStartInfo(Environment.ProcessPath!,
                [typeof(Checker).Assembly.Location, $"{done}"])
            { RedirectStandardOutput = true })!;
            for (int before = failed; done < Kernels.Length && failed == before;)
            {
                Task<string?> line = child.StandardOutput.ReadLineAsync();
                string? verdict = line.Wait(Patience) ? line.Result : null;
                string[] parts = (verdict ?? "0 0 it crashed or hung").Split(' ', 3);
                (launches, faults) = (launches + int.Parse(parts[0]), faults + int.Parse(parts[1]));
                if (parts[2] != "") Console.WriteLine($"FAIL {Kernels[done].Name}: {parts[2]}");
                (done, failed) = (done + 1, failed + (parts[2] != "" ? 1 : 0));
            }
            child.Kill();
        }
        Console.WriteLine($"{done - failed} passed, {failed} failed; {launches} launches, of which {faults} threw");
        return failed == 0 && done > 0 ? 0 : 1;
    }

    static int CheckFrom(int first)
    {
        foreach (MemberInfo kernel in Kernels[first..])
        {
            MethodInfo? twin = typeof(Reference.Kernels).GetMethod(kernel.Name);
            Comparison comparison = kernel is not MethodInfo method ? new HeapComparison((Type)kernel, HybRunner.Cuda())
                : NestAttribute.Of(twin!) is null ? new NumberComparison(method, twin!, HybRunner.Cuda())
                : new NestComparison(method, twin!, HybRunner.Cuda());
            string? difference = comparison.Run();
            Console.WriteLine($"{comparison.Launches} {comparison.Faults} {difference?.ReplaceLineEndings(" ")}");
        }
        return 0;
    }
}
