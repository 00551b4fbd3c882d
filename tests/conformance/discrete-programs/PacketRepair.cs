// Repairs single-byte errors with Reed-Solomon syndromes over GF(256), in unsafe code.
using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public unsafe class PacketRepair : Case
{
    const int Size = 24;

    public struct Packet
    {
        public fixed byte Data[Size];
        public (byte Sum, byte Weighted) Parity;
    }

    static class Galois
    {
        public static readonly byte[] Exp = new byte[510], Log = new byte[256];

        static Galois()
        {
            for (int i = 0, x = 1; i < 255; i++, x = x << 1 ^ (x >= 128 ? 0x11D : 0))
                (Exp[i], Exp[i + 255], Log[x]) = ((byte)x, (byte)x, (byte)i);
        }

        public static byte Plain(byte value, int position) => value;
        public static byte Shifted(byte value, int position) => value == 0 ? value : Exp[Log[value] + position];
    }

    static byte Fold(byte* data, delegate*<byte, int, byte> term)
    {
        byte sum = 0;
        for (byte* p = data; p < data + Size; p++) sum ^= term(*p, (int)(p - data));
        return sum;
    }

    static (byte, byte) Parity(byte* data) => (Fold(data, &Galois.Plain), Fold(data, &Galois.Shifted));

    [EntryPoint]
    public static void Repair(Packet[] packets, int[] repairs) => Parallel.For(0, packets.Length, i =>
    {
        fixed (Packet* packet = &packets[i])
        {
            var (sum, weighted) = Parity(packet->Data);
            if ((sum ^ packet->Parity.Sum, weighted ^ packet->Parity.Weighted) is not ( > 0 and var a, > 0 and var b))
                return;
            packet->Data[(Galois.Log[b] - Galois.Log[a] + 255) % 255] ^= (byte)a;
            Interlocked.Increment(ref repairs[0]);
        }
    });

    public override void Check(HybRunner runner)
    {
        var random = new Random(11);
        var want = new Packet[30];
        for (int i = 0; i < want.Length; i++)
        {
            Packet packet = default;
            random.NextBytes(new Span<byte>(packet.Data, Size));
            packet.Parity = Parity(packet.Data);
            if (i % 3 != 0) packet.Data[random.Next(Size)] ^= (byte)random.Next(1, 256);
            want[i] = packet;
        }
        Packet[] got = [.. want];
        int[] wantRepairs = [0], gotRepairs = [0];
        Repair(want, wantRepairs);
        runner.Bind(Repair)(got, gotRepairs);
        Expect.Same(wantRepairs, gotRepairs, "repairs");
        for (int i = 0; i < want.Length; i++)
            for (int k = 0; k < Size; k++) Expect.Same(want[i].Data[k], got[i].Data[k], $"packet {i}");
    }
}
