// PageRank over papers that cite each other in cycles, pushing weight with atomic updates.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class CitationRanks : Case
{
    public class Paper
    {
        public readonly List<Paper> Cites = [];
        public double Rank = 1, Incoming;
        public int Reach;
    }

    static int Reachable(Paper start)
    {
        HashSet<Paper> seen = [start];
        var queue = new Queue<Paper>();
        queue.Enqueue(start);
        while (queue.TryDequeue(out var paper))
            foreach (Paper cited in paper.Cites)
                if (seen.Add(cited)) queue.Enqueue(cited);
        return seen.Count;
    }

    [EntryPoint]
    public static void Rank(Paper[] papers, int rounds, double[] best)
    {
        for (int round = 0; round < rounds; round++)
        {
            double dangling = 0;
            Parallel.ForEach(papers, paper =>
            {
                if (paper.Cites is []) AtomicExpr.apply(ref dangling, paper.Rank, (a, b) => a + b);
                Parallel.For(0, paper.Cites.Count, k =>
                    AtomicExpr.apply(ref paper.Cites[k].Incoming, paper.Rank / paper.Cites.Count, (a, b) => a + b));
            });
            Parallel.ForEach(papers, paper =>
                (paper.Rank, paper.Incoming) = (0.15 + 0.85 * (paper.Incoming + dangling / papers.Length), 0));
        }
        Parallel.For(0, papers.Length, i =>
        {
            papers[i].Reach = Reachable(papers[i]);
            AtomicExpr.apply(ref best[0], papers[i].Rank, Math.Max);
        });
    }

    static Paper[] Library()
    {
        var random = new Random(11);
        Paper[] papers = [.. Enumerable.Range(0, 50).Select(_ => new Paper())];
        foreach (Paper paper in papers)
            for (int left = random.Next(4); left > 0; left--) paper.Cites.Add(papers[random.Next(papers.Length)]);
        return papers;
    }

    public override void Check(HybRunner runner)
    {
        Paper[] want = Library(), got = Library();
        double[] wantBest = [0], gotBest = [0];
        Rank(want, 8, wantBest);
        runner.Wrap(this).Rank(got, 8, gotBest);
        Expect.Close(Array.ConvertAll(want, p => p.Rank), Array.ConvertAll(got, p => p.Rank), 1e-12, "ranks");
        Expect.Same(Array.ConvertAll(want, p => p.Reach), Array.ConvertAll(got, p => p.Reach), "reach");
        Expect.Close(wantBest, gotBest, 1e-12, "best");
    }
}
