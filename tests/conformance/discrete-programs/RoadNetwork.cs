using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Dijkstra and breadth-first search from every town of a road map made of linked objects.
public class RoadNetwork : Case
{
    [Flags]
    public enum Traits { None = 0, Toll = 1, Ferry = 2, Unpaved = 4 }

    public sealed record Road(Town To, double Kilometres, Traits Traits);

    public sealed class Town(int id)
    {
        public int Id { get; } = id;
        public List<Road> Roads { get; } = [];
    }

    public record struct Reach(int Towns, int Farthest, double Distance, int Legs, int Radius);

    static int Radius(Town start, int towns)
    {
        var seen = new BitArray(towns) { [start.Id] = true };
        var queue = new Queue<(Town Town, int Hops)>();
        queue.Enqueue((start, 0));
        int radius = 0;
        while (queue.TryDequeue(out var visit))
        {
            radius = visit.Hops;
            foreach (var (next, _, _) in visit.Town.Roads)
            {
                if (seen[next.Id]) continue;
                seen[next.Id] = true;
                queue.Enqueue((next, visit.Hops + 1));
            }
        }
        return radius;
    }

    [EntryPoint]
    public static void Explore(IReadOnlyList<Town> towns, Traits avoid, Reach[] reaches)
    {
        Parallel.For(0, towns.Count, i =>
        {
            Dictionary<Town, (double Distance, Town Previous)> best = new() { [towns[i]] = (0, null) };
            HashSet<Town> settled = [];
            PriorityQueue<Town, double> frontier = new();
            frontier.Enqueue(towns[i], 0);
            Town last = towns[i];
            while (frontier.TryDequeue(out Town town, out double distance))
            {
                if (!settled.Add(town)) continue;
                last = town;
                foreach (Road road in town.Roads.Where(r => !r.Traits.HasFlag(avoid)))
                {
                    double total = distance + road.Kilometres;
                    if (best.TryGetValue(road.To, out var known) && known.Distance <= total) continue;
                    best[road.To] = (total, town);
                    frontier.Enqueue(road.To, total);
                }
            }
            var route = new Stack<Town>();
            for (Town town = last; town is not null; town = best[town].Previous) route.Push(town);
            reaches[i] = new(settled.Count, last.Id, best[last].Distance, route.Count - 1,
                Radius(route.Peek(), towns.Count));
        });
    }

    public override void Check(HybRunner runner)
    {
        var random = new Random(4);
        List<Town> towns = [.. Enumerable.Range(0, 30).Select(id => new Town(id))];
        for (int i = 0; i < 120; i++)
            towns[i % 30].Roads.Add(new(towns[random.Next(30)], 5 + 80 * random.NextDouble(), (Traits)random.Next(7)));
        Reach[] want = new Reach[30], got = new Reach[30];
        Explore(towns, Traits.Ferry, want);
        runner.Bind(Explore)(towns, Traits.Ferry, got);
        Expect.Same(want, got);
    }
}
