using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A kernel makes up its own hash codes for objects and record classes. Its tables must work on the host all the same.
public class MadeTables : Case
{
    public sealed class Vertex
    {
        public Vertex? Next;
    }

    public sealed record Point(int X, int Y);

    [EntryPoint]
    static void Visit(Vertex start, out HashSet<Vertex> visited, out Dictionary<Point, Vertex> places)
    {
        HashSet<Vertex> seen = [];
        Dictionary<Point, Vertex> found = [];
        for (Vertex vertex = start; seen.Add(vertex); vertex = vertex.Next!)
        {
            vertex.Next ??= seen.Count < 50 ? new Vertex() : start;
            found[new Point(seen.Count, 0)] = vertex;
        }
        (visited, places) = (seen, found);
    }

    public override void Check(HybRunner runner)
    {
        var vertex = new Vertex { Next = new Vertex() };
        runner.Bind(Visit)(vertex, out HashSet<Vertex> visited, out Dictionary<Point, Vertex> places);
        Expect.Same((50, 50), (visited.Count, places.Count), "counts");
        for (int step = 1; step <= 50; step++, vertex = vertex.Next!)
            Expect.True(visited.Contains(vertex) && places[new Point(step, 0)] == vertex, $"step {step}");
    }
}
