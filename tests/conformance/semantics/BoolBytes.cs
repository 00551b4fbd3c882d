using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A bool may hold any byte. As in .NET a test asks whether that is zero, and ==, &, |, ^ and copies keep it.
public class BoolBytes : Case
{
    const int Ways = 12;

    [StructLayout(LayoutKind.Explicit)]
    struct Overlay
    {
        [FieldOffset(0)] public byte Number;
        [FieldOffset(0)] public bool Flag;
    }

    static int Byte(bool value) => Unsafe.BitCast<bool, byte>(value);
    static bool Pick(bool condition, bool first, bool second) => condition ? first : second;
    static bool Differ(bool first, bool second) => first != second;

    [EntryPoint]
    public static void Run(bool[] given, byte[] bytes, bool extra, bool[] copies, int[] results) =>
        Parallel.For(0, given.Length, i =>
        {
            bool first = given[i], second = MemoryMarshal.Cast<byte, bool>(bytes.AsSpan())[i], all = true;
            for (int k = 0; k < i % 3; k++) all &= given[k];
            copies[i] = first;
            results[Ways * i] = first ? 5 : 7;
            results[Ways * i + 1] = (first ? 1 : 0) + (!second ? 2 : 0) + (first && second ? 4 : 0);
            results[Ways * i + 2] = first == second ? 1 : 0;
            results[Ways * i + 3] = Byte(first & second) | Byte(first | second) << 8 | Byte(first ^ second) << 16;
            results[Ways * i + 4] = Byte(Pick(i % 2 == 0, first, i > 3));
            results[Ways * i + 5] = Differ(first, i > 3) ? 1 : 0;
            results[Ways * i + 6] = Byte(extra ^ new Overlay { Number = bytes[i] }.Flag);
            results[Ways * i + 7] = Byte(all);
            results[Ways * i + 8] = first.CompareTo(second) * 4 + first.GetHashCode() * 2 + Convert.ToInt32(second);
            results[Ways * i + 9] = EqualityComparer<bool>.Default.Equals(first, second) ? 1 : 0;
            results[Ways * i + 10] = (bool?)first == second ? 1 : 0;
            results[Ways * i + 11] = Byte(i > 3 ? first : i > 1);
        });

    [EntryPoint]
    public static void Types(object[] values, bool[] results)
    {
        for (int i = 0; i < values.Length; i++) results[i] = values[i] is byte or byte[] or sbyte[];
    }

    public override void Check(HybRunner runner)
    {
        byte[] kinds = [3, 0, 1, 2, 128, 255], firsts = new byte[36], seconds = new byte[36];
        for (int i = 0; i < firsts.Length; i++) (firsts[i], seconds[i]) = (kinds[i % 6], kinds[i / 6]);
        bool[] given = MemoryMarshal.Cast<byte, bool>(firsts.AsSpan()).ToArray(), copies = new bool[given.Length];
        int[] want = new int[Ways * given.Length], got = new int[want.Length];
        Run(given, seconds, given[3], new bool[given.Length], want);
        runner.Bind(Run)(given, seconds, given[3], copies, got);
        Expect.Same(want, got);
        Expect.Same(firsts, MemoryMarshal.AsBytes(copies.AsSpan()).ToArray(), "copies");

        runner.Bind(Types)([true, new bool[1], (byte)1, new byte[1]], copies);
        Expect.Same([false, false, true, true], copies[..4], "a bool is no byte");
    }
}
