using System;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Enum")]
static class Enums
{
    public static T[] GetValues<T>() where T : struct, Enum => KernelEnum<T>.Values.AsSpan().ToArray();
    public static string[] GetNames<T>() where T : struct, Enum =>
        new ReadOnlySpan<string>(KernelEnum<T>.Names).ToArray();
    public static bool IsDefined<T>(T value) where T : struct, Enum => Array.IndexOf(KernelEnum<T>.Values, value) >= 0;
}
