using System;
using Hybridizer.Runtime.CUDAImports;

// An array of a derived class takes only its own kind, whatever its rank and wherever it was made.
public class CovariantStores : Case
{
    public class Animal;
    public class Cat : Animal;
    public sealed class Tabby : Cat;

    [EntryPoint]
    public static void Store(int way, Animal[,] grid, Animal animal, Animal[][] given, int[] lengths)
    {
        Animal[][] rows = new Cat[1][];
        if (way == 0) grid[0, 1] = animal;
        if (way == 1) Clear(ref given[0]);
        rows[0] = way == 2 ? new Animal[2] : new Tabby[3];
        lengths[0] = rows[0].Length;
    }

    static void Clear(ref Animal[] row) => row = null!;

    public override void Check(HybRunner runner)
    {
        var grid = new Cat[1, 2];
        int[] lengths = [0];
        for (int way = 0; way < 3; way++)
        {
            foreach (var run in new[] { Store, runner.Bind(Store) })
            {
                try
                {
                    run(way, grid, new Animal(), new Cat[1][], lengths);
                    throw new Mismatch($"way {way} did not throw");
                }
                catch (ArrayTypeMismatchException)
                {
                    Expect.True(grid[0, 1] is null, "the grid holds what is no cat");
                }
            }
        }
        var tabby = new Tabby();
        runner.Bind(Store)(0, grid, tabby, [], lengths);
        Expect.True(grid[0, 1] == tabby && lengths[0] == 3, "stores that fit");
    }
}
