using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The satellites that an assembly's build made, as its metadata lists them: "linux-x64/CUDA linux-x64/OMP". It tells
/// a satellite that is lost, which is an error, from one that never was, whose kernels run in .NET.
/// </summary>
internal sealed class BuildRecord(Assembly assembly, string[] satellites)
{
    const string Key = "Hybridizer.Satellites";

    static string Platform => Folders.Platform;

    /// <summary>Why its kernels run in .NET, and the way out.</summary>
    internal string Explanation
    {
        get
        {
            string name = assembly.GetName().Name!;
            if (satellites.Length == 0)
                return $"the build of {name} made no satellite for {Platform}" +
                    (RuntimePresence.IsPresent ? "; it needs a C++ compiler, nvcc or NVRTC" : "");
            string made = $"the build of {name} made only {string.Join(", ", satellites)}";
            bool lacksGpu = RuntimePresence.IsPresent && satellites.Any(IsCuda)
                && NativeRuntime.hyb_find_gpu() != HybStatus.Ok;
            return $"{made}, and {(lacksGpu ? NativeRuntime.LastMessage : $"this machine is {Platform}")}";
        }
    }

    /// <summary>Null if the assembly's build asked for no satellites, or left no record.</summary>
    internal static BuildRecord? Of(Assembly? assembly) =>
        assembly?.GetCustomAttributes<AssemblyMetadataAttribute>().FirstOrDefault(each => each.Key == Key) is { } found
            ? new(assembly, (found.Value ?? "").Split(' ', StringSplitOptions.RemoveEmptyEntries))
            : null;

    /// <summary>Those of the program or plug-in, of what it references and of what it has loaded.</summary>
    internal static List<BuildRecord> OfProgram(Assembly user)
    {
        Assembly program = LoadContexts.ProgramOf(user) ?? user;
        return [.. program.GetReferencedAssemblies().Select(name => TryLoad(name, program)).Prepend(program)
            .Concat(LoadContexts.Of(user).Assemblies).Distinct().Select(Of).OfType<BuildRecord>()];
    }

    /// <summary>Whether kernels must come from a satellite here. HYBRIDIZER_FLAVOR insists on one.</summary>
    internal bool ServesMachine => Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") is { Length: > 0 }
        || satellites.Any(satellite => IsForPlatform(satellite) && !(IsCuda(satellite) && RuntimePresence.IsPresent))
        // A CUDA satellite holds no host code, so it runs wherever there are the runtime and a GPU.
        || (satellites.Any(IsCuda) && RuntimePresence.IsPresent && NativeRuntime.hyb_find_gpu() == HybStatus.Ok);

    static bool IsForPlatform(string satellite) => satellite.StartsWith($"{Platform}/", StringComparison.Ordinal);

    static bool IsCuda(string satellite) => satellite.EndsWith($"/{Flavors.Cuda}", StringComparison.Ordinal);

    static Assembly? TryLoad(AssemblyName name, Assembly user)
    {
        try
        {
            return LoadContexts.Resolve(name, user);
        }
        catch (Exception error) when (error is IOException or BadImageFormatException)
        {
            return null;
        }
    }
}
