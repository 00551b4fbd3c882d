using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Filters PCM audio, then takes a windowed recursive FFT of each frame and finds its loudest bins.
public class Spectrogram : Case
{
    const int FrameSize = 32, Hop = 16, Bins = FrameSize / 2;

    static readonly Lazy<double[]> Hann = new(() =>
        [.. Enumerable.Range(0, FrameSize).Select(i => 0.5 - 0.5 * Math.Cos(Math.Tau * i / FrameSize))]);

    struct DcBlocker(double pole)
    {
        double input, output;

        public double Next(double sample)
        {
            (input, output) = (sample, sample - input + pole * output);
            return output;
        }
    }

    static Complex[] Fft(Complex[] signal)
    {
        if (!BitOperations.IsPow2(signal.Length))
            throw new ArgumentException($"{signal.Length} is not a power of two", nameof(signal));
        if (signal is [_]) return signal;
        Complex[] even = Fft(signal.Where((_, i) => int.IsEvenInteger(i)).ToArray());
        Complex[] odd = Fft(signal.Where((_, i) => int.IsOddInteger(i)).ToArray());
        var spectrum = new Complex[signal.Length];
        for (int k = 0; k < even.Length; k++)
        {
            Complex turned = Complex.Exp(-Complex.ImaginaryOne * Math.Tau * k / signal.Length) * odd[k];
            (spectrum[k], spectrum[k + even.Length]) = (even[k] + turned, even[k] - turned);
        }
        return spectrum;
    }

    [EntryPoint]
    public static void Analyze(ReadOnlyMemory<short> pcm, double[,] decibels, int[] peaks)
    {
        Parallel.For(0, peaks.Length, frame =>
        {
            var samples = pcm.Slice(frame * Hop, FrameSize).Span;
            var blocker = new DcBlocker(0.95);
            var signal = new Complex[FrameSize];
            for (int i = 0; i < FrameSize; i++) signal[i] = blocker.Next(samples[i] / 32768.0) * Hann.Value[i];

            double[] levels = Array.ConvertAll(Fft(signal)[..Bins], z => 20 * Math.Log10(z.Magnitude + 1e-3));
            for (int bin = 0; bin < Bins; bin++) decibels[frame, bin] = levels[bin];
            int[] bins = Enumerable.Range(0, Bins).ToArray();
            Array.Sort(levels, bins);
            peaks[frame] = bins[^1];
        });
    }

    public override void Check(HybRunner runner)
    {
        const int Frames = 20;
        short[] pcm = [.. Enumerable.Range(0, 400).Select(t => (short)(900 + 2e4 * Math.Sin(0.4 * t + 0.003 * t * t)))];
        double[,] want = new double[Frames, Bins], got = new double[Frames, Bins];
        int[] wantPeaks = new int[Frames], gotPeaks = new int[Frames];
        Analyze(pcm.AsMemory(8), want, wantPeaks);
        runner.Bind(Analyze)(pcm.AsMemory(8), got, gotPeaks);
        Expect.Close(want.Cast<double>().ToArray(), got.Cast<double>().ToArray(), 1e-9, "decibels");
        Expect.Same(wantPeaks, gotPeaks, "peaks");
    }
}
