// Renders notes through a patch of oscillators, plucked strings and effects.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class PluckedSynth : Case
{
    const float Rate = 8000;

    [Flags]
    public enum Effects { None = 0, Drive = 1, Fade = 2 }

    abstract class Voice
    {
        public abstract float Next();
        public virtual TResult Render<TResult>(Func<float, TResult> convert) => convert(Next());
    }

    sealed class Sine(float frequency) : Voice
    {
        float phase;
        public override float Next() => float.SinPi(2 * (phase = (phase + frequency / Rate) % 1));
    }

    sealed class Pluck : Voice
    {
        readonly Queue<float> line = new();

        public Pluck(float frequency, int seed)
        {
            var noise = new Random(seed);
            while (line.Count < Rate / frequency) line.Enqueue(noise.NextSingle() * 2 - 1);
        }

        public override float Next()
        {
            float sample = line.Dequeue();
            line.Enqueue(0.996f * float.Lerp(sample, line.Peek(), 0.5f));
            return sample;
        }
    }

    public record Note(string Instrument, int Key, Effects Effects = Effects.None);

    [EntryPoint]
    public static void Play(IReadOnlyList<Note> score, int length, float[] audio) => Parallel.For(0, score.Count, n =>
    {
        Note note = score[n];
        float frequency = 440 * float.Exp2((note.Key - 69) / 12f);
        Voice voice = note.Instrument switch
        {
            "flute" or "organ" => new Sine(frequency),
            "guitar" => new Pluck(frequency, note.Key),
            var name => throw new ArgumentException("Unknown instrument " + name, nameof(score)),
        };
        Func<float, float> shape = note.Effects.HasFlag(Effects.Drive) ? MathF.Tanh : x => x;
        for (int t = 0; t < length; t++)
            audio[n * length + t] = voice.Render(shape) * (note.Effects.HasFlag(Effects.Fade) ? 1f / (t + 1) : 1);
    });

    public override void Check(HybRunner runner)
    {
        List<Note> score = [new("flute", 60), new("guitar", 64, Effects.Drive), new("organ", 67, Effects.Fade)];
        float[] want = new float[300], got = new float[300];
        Play(score, 100, want);
        runner.Bind(Play)(score, 100, got);
        Expect.Close(want, got, 1e-3);
    }
}
