// Grows one regression tree per fold and scores it on the rows left out.
using System;
using System.Collections.Immutable;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class DecisionForest : Case
{
    public record Row(ImmutableArray<float> Features, double Target);

    sealed class Tree
    {
        public double Mean;
        public (int Feature, float Threshold, Tree Low, Tree High)? Split;

        public double Predict(Row row) => Split is var (feature, threshold, low, high)
            ? (row.Features[feature] < threshold ? low : high).Predict(row)
            : Mean;
    }

    static double Impurity(ReadOnlySpan<Row> rows)
    {
        double sum = 0, squares = 0;
        foreach (var (_, target) in rows) (sum, squares) = (sum + target, squares + target * target);
        return squares - sum * sum / rows.Length;
    }

    static Tree Grow(Row[] rows, int depth)
    {
        var tree = new Tree { Mean = rows.Average(row => row.Target) };
        if (depth == 0 || rows.Length < 4) return tree;
        var best = (Cost: double.PositiveInfinity, Feature: 0, Cut: 0);
        for (int feature = 0; feature < rows[0].Features.Length; feature++)
        {
            SortBy(feature);
            for (int cut = 1; cut < rows.Length; cut++)
            {
                var candidate = (Impurity(rows.AsSpan(..cut)) + Impurity(rows.AsSpan(cut..)), feature, cut);
                if (candidate.CompareTo(best) < 0) best = candidate;
            }
        }
        SortBy(best.Feature);
        tree.Split = (best.Feature, rows[best.Cut].Features[best.Feature],
            Grow(rows[..best.Cut], depth - 1), Grow(rows[best.Cut..], depth - 1));
        return tree;

        void SortBy(int feature) => Array.Sort(rows, (a, b) => a.Features[feature].CompareTo(b.Features[feature]));
    }

    [EntryPoint]
    public static void Validate(Row[] rows, double[] errors) => Parallel.For(0, errors.Length, fold =>
    {
        Tree tree = Grow([.. rows.Where((_, i) => i % errors.Length != fold)], depth: 3);
        errors[fold] = rows.Where((_, i) => i % errors.Length == fold)
            .Select(row => new { Actual = row.Target, Predicted = tree.Predict(row) })
            .Average(pair => Math.Abs(pair.Actual - pair.Predicted));
    });

    public override void Check(HybRunner runner)
    {
        var random = new Random(2);
        Row[] rows = [.. Enumerable.Range(0, 40).Select(_ => (X: random.NextSingle(), Y: random.NextSingle()))
            .Select(p => new Row([p.X, p.Y], 3 * p.X + p.Y * p.Y))];
        double[] want = new double[4], got = new double[4];
        Validate(rows, want);
        runner.Bind(Validate)(rows, got);
        Expect.Same(want, got);
    }
}
