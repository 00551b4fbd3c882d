using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A resident array's span is good until its next launch, and costs no results after it.
public class ResidentSpans : Case
{
    public sealed class Scene
    {
        public FloatResidentArray Values = new(8);
    }

    [EntryPoint]
    static void Double(FloatResidentArray values, FloatResidentArray doubled) =>
        Parallel.For(0, 8, i => doubled[i] = 2 * values[i]);

    [EntryPoint]
    static void DoubleScene(Scene scene, FloatResidentArray doubled) =>
        Parallel.For(0, 8, i => doubled[i] = 2 * scene.Values[i]);

    [EntryPoint]
    static void Count(IntResidentArray counter) => counter[0]++;

    [EntryPoint]
    static void CountInto(IntResidentArray counter, Span<int> sums) => sums[0] += counter[0];

    public override void Check(HybRunner runner)
    {
        using FloatResidentArray values = new(8), doubled = new(8);
        var launch = runner.Bind(Double);
        Span<float> span = values.AsSpan();
        using var recording = runner.Record(() => launch(values, doubled));
        span.Fill(3);
        recording.Replay();
        Expect.Same(6f, doubled[0], "written after Record");

        var scene = new Scene();
        span = scene.Values.AsSpan();
        using var kept = runner.KeepResident(scene);
        span.Fill(4);
        runner.Bind(DoubleScene)(scene, doubled);
        Expect.Same(8f, doubled[0], "written after KeepResident");

        using IntResidentArray counter = new(1);
        counter.AsSpan().Fill(10);
        for (int round = 0; round < 5; round++)
        {
            counter.RefreshDevice();
            runner.Bind(Count)(counter);
        }
        Expect.Same(15, counter[0], "after needless refreshes");

        Expect.Throws<NotSupportedException>(() => runner.Bind(CountInto)(counter, counter.AsSpan()), "'sums'",
            "'counter'");
        using IntResidentArray sums = new(1);
        runner.Bind(CountInto)(counter, sums.AsSpan());
        Expect.Same(15, sums[0], "through the span of another array");
    }
}
