using System;
using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Hashes documents with BLAKE2s, then folds the digests into a Merkle root, one launch for each level.
public class MerkleTree : Case
{
    const int DigestSize = 32, BlockSize = 64;

    [InlineArray(8)]
    struct State { uint word; }

    static readonly uint[] Initial =
        [0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19];

    static readonly string[] Schedule =
    [
        "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
        "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
    ];

    static void Mix(ref uint a, ref uint b, ref uint c, ref uint d, uint x, uint y)
    {
        d = BitOperations.RotateRight(d ^ (a += b + x), 16);
        b = BitOperations.RotateRight(b ^ (c += d), 12);
        d = uint.RotateRight(d ^ (a += b + y), 8);
        b = uint.RotateRight(b ^ (c += d), 7);
    }

    static void Compress(ref State state, ReadOnlySpan<byte> data, int total, bool last)
    {
        Span<byte> block = stackalloc byte[BlockSize];
        block.Clear();
        data.CopyTo(block);
        Span<uint> v = [.. state[..], .. Initial];
        v[12] ^= (uint)total;
        if (last) v[14] = ~v[14];
        foreach (string order in Schedule)
            for (int i = 0; i < 8; i++)
            {
                int column = i % 4, slant = i / 4;
                Mix(ref v[column], ref v[4 + (column + slant) % 4], ref v[8 + (column + 2 * slant) % 4],
                    ref v[12 + (column + 3 * slant) % 4], Word(block, order[2 * i]), Word(block, order[2 * i + 1]));
            }
        for (int i = 0; i < 8; i++) state[i] ^= v[i] ^ v[i + 8];

        static uint Word(ReadOnlySpan<byte> block, char hex) =>
            BinaryPrimitives.ReadUInt32LittleEndian(block[(4 * (char.IsDigit(hex) ? hex - '0' : hex - 'a' + 10))..]);
    }

    static void Hash(ReadOnlySpan<byte> message, Span<byte> digest)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(digest.Length, DigestSize);
        var state = new State();
        Initial.CopyTo(state[..]);
        state[0] ^= 0x01010000 | DigestSize;
        int done = 0;
        for (; message.Length - done > BlockSize; done += BlockSize)
            Compress(ref state, message.Slice(done, BlockSize), done + BlockSize, last: false);
        Compress(ref state, message[done..], message.Length, last: true);
        for (int i = 0; i < 8; i++) BinaryPrimitives.WriteUInt32LittleEndian(digest[(4 * i)..], state[i]);
    }

    [EntryPoint]
    public static void Leaves(string[] documents, byte[] digests) =>
        Parallel.For(0, documents.Length,
            i => Hash(Encoding.UTF8.GetBytes(documents[i]), digests.AsSpan(i * DigestSize, DigestSize)));

    [EntryPoint]
    public static void Fold(byte[] children, byte[] parents) =>
        Parallel.For(0, parents.Length / DigestSize,
            i => Hash(children.AsSpan(2 * i * DigestSize, 2 * DigestSize), parents.AsSpan(i * DigestSize)));

    public override void Check(HybRunner runner)
    {
        var documents = new string[16];
        for (int i = 0; i < documents.Length; i++) documents[i] = "abc" + new string("xé€"[i % 3], 9 * i);
        byte[] want = new byte[16 * DigestSize], got = new byte[16 * DigestSize];
        dynamic kernels = runner.Wrap(this);
        Leaves(documents, want);
        kernels.Leaves(documents, got);
        Expect.Same(want, got, "leaves");
        Expect.Same("508C5E8C327C14E2", Convert.ToHexString(got, 0, 8), "the digest of abc");
        while (want.Length > DigestSize)
        {
            Fold(want, want = new byte[want.Length / 2]);
            byte[] children = got;
            got = new byte[got.Length / 2];
            kernels.Fold(children, got);
            Expect.Same(want, got, "level");
        }
    }
}
