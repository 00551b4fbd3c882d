using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What a kernel cannot do matters only to a launch that comes to it, which is told the line and the reason.
public class PathsThatNeedHost : Case
{
    public interface ILog { void Write(string text); }
    sealed class Silent : ILog { public void Write(string text) { } }
    sealed class ToFile : ILog { public void Write(string text) => File.AppendAllText("never.log", text); }
    sealed class Pair { public float First; public long Second; }

    static readonly Pair Kept = new() { Second = 1 };
    static readonly bool HasAvx2 = Avx2.IsSupported && Environment.ProcessorCount > 0;
    static bool HasAes { get; } = Aes.IsSupported;
    static bool IsWorthVectors(int count) => HasAvx2 && count >= 0;

    [DllImport("none")] static extern int Native();
    static void Reject(int value) => throw new ArgumentOutOfRangeException(nameof(value));

    static int Work(int i, int path, ILog log, Func<int, int> adjust)
    {
        log.Write("working");
        switch (path)
        {
            case 1: Debugger.Log(0, "work", $"item {i} of {new List<int> { i }.Count}"); break;
            case 2: return Native();
            case 3: throw new InvalidOperationException(typeof(Pair).GetFields()[i].Name);
            case 4: return (int)Unsafe.Add(ref Kept.First, 2);
            case 5: return Aes.Encrypt(Vector128<byte>.Zero, Vector128<byte>.One).ToScalar();
            case 6: Reject(i); return Native();
        }
        if (HasAes && i < 0) return Aes.InverseMixColumns(Vector128<byte>.One).ToScalar();
        return adjust(IsWorthVectors(i) ? Avx2.Add(Vector256.Create(i), Vector256.Create(7)).ToScalar() : i + 7);
    }

    [EntryPoint]
    public static void Run(int[] results, int path, ILog log, Func<int, int> adjust) =>
        Parallel.For(0, results.Length, i => results[i] = Work(i, path, log, adjust));

    public override void Check(HybRunner runner)
    {
        var run = runner.Bind(Run);
        Func<int, int> adjust = x => x < 0 ? Environment.ProcessId : 2 * x;
        int[] want = new int[100], got = new int[100];
        Run(want, 0, new Silent(), adjust);
        run(got, 0, new Silent(), adjust);
        Expect.Same(want, got);

        void Refused(int path, ILog log, Func<int, int> function, int line, string reason) =>
            Expect.Throws<NotSupportedException>(() => run(got, path, log, function), $"Host.cs({line},", reason);
        Refused(0, new ToFile(), adjust, 17, "File.AppendAllText");
        Refused(0, new Silent(), x => Environment.ProcessId, 60, "ProcessId");
        Refused(1, new Silent(), adjust, 33, "Debugger.Log");
        Refused(2, new Silent(), adjust, 34, "has no IL");
        Refused(3, new Silent(), adjust, 35, "GetFields");
        Refused(4, new Silent(), adjust, 36, "lays out differently");
        Refused(5, new Silent(), adjust, 37, "Aes.Encrypt");
        Expect.Throws<ArgumentOutOfRangeException>(() => run(got, 6, new Silent(), adjust));
    }
}
