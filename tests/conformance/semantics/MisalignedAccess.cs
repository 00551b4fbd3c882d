using System;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Packed fields and reinterpreted bytes may lie at any address, even behind a ref or a span.
public class MisalignedAccess : Case
{
    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    public record struct Header
    {
        public byte Tag;
        public long Amount;
        public Vector2 Place;
    }

    [StructLayout(LayoutKind.Explicit)]
    public struct Mixed
    {
        [FieldOffset(0)] public int[] Items;
        [FieldOffset(8)] public int Whole;
        [FieldOffset(8)] public float Real;
    }

    static void Grow(ref long value, int times)
    {
        value = value * 3 + 1;
        if (times > 0) Grow(ref value, times - 1);
    }

    static void Bump(Span<int> words)
    {
        foreach (ref int word in words) word += 0x01020304;
    }

    [EntryPoint]
    public static void Run(Header[] headers, byte[] bytes, Mixed mixed) => Parallel.For(0, headers.Length, i =>
    {
        Grow(ref headers[i].Amount, i % 3);
        headers[i].Place += new Vector2(mixed.Real, mixed.Items[1] + mixed.Items.Length);
        Span<byte> own = bytes.AsSpan(i * 37, 37);
        Bump(MemoryMarshal.Cast<byte, int>(own[1..17]));
        MemoryMarshal.AsRef<Header>(own[19..]) = headers[i];
        Unsafe.As<byte, double>(ref own[3]) = mixed.Whole;
    });

    public override void Check(HybRunner runner)
    {
        Header[] want = [.. Enumerable.Range(0, 40).Select(k => new Header { Tag = (byte)k, Amount = k })];
        Header[] got = [.. want];
        byte[] wantBytes = [.. Enumerable.Range(0, 40 * 37).Select(k => (byte)k)], gotBytes = [.. wantBytes];
        var mixed = new Mixed { Items = [4, 5, 6], Real = 1.5f };
        Run(want, wantBytes, mixed);
        runner.Wrap(this).Run(got, gotBytes, mixed);
        Expect.Same(want, got);
        Expect.Same(wantBytes, gotBytes);
    }
}
