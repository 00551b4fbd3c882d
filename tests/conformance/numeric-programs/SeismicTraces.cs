// Decodes big-endian seismic records, despikes them and measures their energy, in float and in double.
using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class SeismicTraces : Case
{
    const int Shots = 6, Receivers = 5, Samples = 24, RecordBytes = 2 + 4 * Samples;

    static float ReadSample(ReadOnlySpan<byte> bytes)
    {
        Span<byte> word = stackalloc byte[4];
        bytes[..4].CopyTo(word);
        if (BitConverter.IsLittleEndian) word.Reverse();
        return BitConverter.ToSingle(word);
    }

    static T Median<T>(ReadOnlySpan<T> trace, int at) where T : unmanaged, INumber<T>
    {
        Span<T> window = stackalloc T[3];
        for (int k = 0; k < 3; k++) window[k] = trace[Math.Clamp(at + k - 1, 0, trace.Length - 1)];
        window.Sort();
        return window[1];
    }

    [EntryPoint]
    public static void Measure<T>(byte[] file, T[,] section) where T : unmanaged, IFloatingPointIeee754<T> =>
        Parallel.For(0, Shots, shot => Parallel.For(0, Receivers, receiver =>
        {
            int start = (shot * Receivers + receiver) * RecordBytes;
            T gain = T.ScaleB(T.One, BitConverter.ToInt16(file, start));
            Span<T> trace = stackalloc T[Samples];
            for (int s = 0; s < Samples; s++) trace[s] = gain * T.CreateChecked(ReadSample(file.AsSpan(start + 2 + 4 * s)));
            T energy = T.Zero;
            for (int s = 0; s < Samples; s++) energy += Median<T>(trace, s) * Median<T>(trace, s);
            section[shot, receiver] = T.Sqrt(energy / T.CreateChecked(Samples));
        }));

    static byte[] Survey()
    {
        var random = new Random(8);
        var file = new byte[Shots * Receivers * RecordBytes];
        for (int start = 0; start < file.Length; start += RecordBytes)
        {
            BitConverter.TryWriteBytes(file.AsSpan(start), (short)random.Next(-3, 4));
            for (int s = 0; s < Samples; s++)
            {
                byte[] word = BitConverter.GetBytes(random.Next(9) == 0 ? 1e6f : random.NextSingle() - 0.5f);
                Array.Reverse(word);
                word.CopyTo(file, start + 2 + 4 * s);
            }
        }
        return file;
    }

    static void Compare<T>(Action<byte[], T[,]> host, Action<byte[], T[,]> launch)
    {
        T[,] want = new T[Shots, Receivers], got = new T[Shots, Receivers];
        host(Survey(), want);
        launch(Survey(), got);
        for (int i = 0; i < want.Length; i++) Expect.Same(want[i / Receivers, i % Receivers], got[i / Receivers, i % Receivers]);
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        Compare<float>(Measure, (file, section) => kernels.Measure(file, section));
        Compare<double>(Measure, (file, section) => kernels.Measure(file, section));
    }
}
