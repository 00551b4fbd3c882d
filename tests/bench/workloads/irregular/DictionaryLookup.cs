using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Looks up a list of keys, half of which are there, in a dictionary an eighth as large.</summary>
public sealed class DictionaryLookup : Workload
{
    const int KeysPerEntry = 8;

    [EntryPoint]
    public static void Run(Dictionary<int, float> prices, List<int> keys, float[] results) =>
        Parallel.For(0, keys.Count, i => results[i] = prices.TryGetValue(keys[i], out float price) ? price : -1);

    public override Sizes Sizes => new(1 << 23, 8189);

    public override Rival[] Rivals => [new(Role.Port, "look_up"), new(Role.Best, "look_up_by_probing")];

    // For the rivals there are chains like the dictionary's own, and a table with open addressing.
    public override Data[] Make(int count)
    {
        Dictionary<int, float> prices = Prices(count);
        int[] buckets = new int[prices.EnsureCapacity(0)];
        List<Link> links = [];
        var slots = new Slot[BitOperations.RoundUpToPowerOf2(2 * (uint)prices.Count)];
        foreach (var (key, price) in prices)
        {
            links.Add(new(buckets[key % buckets.Length] - 1, key, price));
            buckets[key % buckets.Length] = links.Count;
            uint place = (uint)key * 2_654_435_761 >> 8;
            while (slots[place % slots.Length].Key != 0) place++;
            slots[place % slots.Length] = new(key, price);
        }
        return
        [
            Data.Input(count, i => Key(Data.Noise(i, 1) % (2 * (uint)prices.Count))), Data.Output<float>(count),
            Data.Input(buckets), Data.Input(links.ToArray()), Data.Input(slots),
        ];
    }

    public override object[] Numbers(int count, Data[] data) => [data[2].Values.Length, data[4].Values.Length];

    public override Job Arrange(int count, Data[] data, object[] arrays)
    {
        Dictionary<int, float> prices = Prices(count);
        List<int> keys = [.. data[0].As<int>()];
        return Job.Of(prices, keys, arrays[1]) with { Graphs = [prices, keys] };
    }

    /// <summary>Positive, so that 0 can mark an empty slot.</summary>
    static int Key(uint index) => (int)(Data.Hash(index) >> 1) | 1;

    static Dictionary<int, float> Prices(int lookups)
    {
        Dictionary<int, float> prices = [];
        for (uint index = 0; prices.Count < lookups / KeysPerEntry; index++) prices[Key(index)] = index;
        return prices;
    }

    readonly record struct Link(int Next, int Key, float Price);

    readonly record struct Slot(int Key, float Price);
}
