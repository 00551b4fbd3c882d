using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What a kernel writes is copied back, and what it keeps stays alive, however the pointer got there.
public unsafe class HiddenPointers : Case
{
    [StructLayout(LayoutKind.Explicit)]
    struct Overlay
    {
        [FieldOffset(0)] public int* Pointer;
        [FieldOffset(0)] public long Bits;
    }

    static int counter;

    [EntryPoint]
    public static void NumberReadAsPointer(int[] values)
    {
        fixed (int* start = values)
        {
            nint* rows = stackalloc nint[2];
            rows[0] = (nint)start;
            rows[1] = (nint)(start + 2);
            ((int**)rows)[values.Length & 1][1] = 7;
        }
    }

    [EntryPoint]
    public static void PointerReadAsNumber(int[] values)
    {
        fixed (int* start = values)
        {
            int** rows = stackalloc int*[1];
            rows[0] = start;
            *(int*)(*(long*)rows + 4) = 8;
        }
    }

    [EntryPoint]
    public static void PointerOverNumber(int[] values)
    {
        fixed (int* start = values)
        {
            var overlay = new Overlay { Pointer = start };
            overlay.Bits += 8;
            *overlay.Pointer = 9;
        }
    }

    [EntryPoint]
    public static void NumberUnderPointer(int[] values)
    {
        fixed (int* start = values)
        {
            var overlay = new Overlay { Bits = (long)start };
            *overlay.Pointer = 10;
        }
    }

    [EntryPoint]
    public static void BitCast(int[] values)
    {
        ref int second = ref values[1];
        var holder = new Holder { Pointer = (int*)Unsafe.AsPointer(ref second) };
        *(int*)Unsafe.As<Holder, long>(ref holder) = 12;
    }

    struct Holder
    {
        public int* Pointer;
    }

    static nint AddressOfCounter() => (nint)Unsafe.AsPointer(ref counter);

    [EntryPoint]
    public static void AddressFromHelper(int[] values) => values[0] = *(int*)AddressOfCounter() += 11;

    [EntryPoint]
    public static void KeptTexts(int[] values)
    {
        var texts = new string[values.Length];
        var items = new IComparable<int>[values.Length];
        Parallel.For(0, texts.Length, i => texts[i] = new string('a', i + 1));
        Parallel.For(0, texts.Length, i => items[i] = i);
        Parallel.For(0, texts.Length, i => values[i] = texts[i].Length * 10 + items[i].CompareTo(1));
    }

    [EntryPoint]
    public static void FirstOfTwin(int[] values)
    {
        int first = values[0];
        Parallel.For(0, values.Length, i => Unsafe.As<float[]>(values)[i] = first + 1);
    }

    public override void Check(HybRunner runner)
    {
        foreach (Action<int[]> kernel in new Action<int[]>[]
                 {
                     NumberReadAsPointer, PointerReadAsNumber, PointerOverNumber, NumberUnderPointer, BitCast,
                     AddressFromHelper, KeptTexts, FirstOfTwin,
                 })
        {
            int[] want = new int[64], got = new int[64];
            counter = 100;
            kernel(want);
            int wantCounter = counter;
            counter = 100;
            runner.Bind(kernel)(got);
            Expect.Same(want, got, kernel.Method.Name);
            Expect.Same(wantCounter, counter, kernel.Method.Name);
        }
    }
}
