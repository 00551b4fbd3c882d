using Hybridizer.Runtime.CUDAImports;

// Loaded into a collectible context. Its types are private, and the collector runs before each launcher is compiled.
public static class Plugin
{
    static int bonus = 2;

    record struct Order(int Count, List<Item> Items);

    sealed record Item(int Price);

    delegate void Totalling(Order order, ref int total);

    [EntryPoint]
    static void Total(Order order, ref int total) => total += order.Count * order.Items[0].Price + bonus++;

    public static int Run(HybRunner runner)
    {
        int total = 1;
        for (int round = 0; round < 2; round++)
        {
            Totalling launch = runner.Bind<Totalling>(Total);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            launch(new Order(3, [new Item(6)]), ref total);
        }
        return total;
    }
}
