using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The host's delegates that kernels can hold and move but not call, such as a compiled expression. Each crosses
/// as a negative method number, so only a kernel that calls or compares it faults.
/// </summary>
internal static class OpaqueDelegates
{
    // The ids of unknown classes, which share their fault, stay above these.
    const int NumberBits = (1 << 30) - 1;

    sealed record Entry(int Number, string Refusal);

    static readonly ConditionalWeakTable<Delegate, Entry> Entries = [];
    static int count;

    internal static int Number(Delegate value, string refusal)
    {
        lock (Entries)
        {
            int number = Entries.TryGetValue(value, out Entry? known)
                ? known.Number
                : int.MinValue + (++count & NumberBits);
            Entries.AddOrUpdate(value, new Entry(number, refusal));
            return number;
        }
    }

    internal static Delegate? Find(long number) => Search(number).Key;

    internal static string? RefusalOf(long number) => Search(number).Value?.Refusal;

    static KeyValuePair<Delegate, Entry> Search(long number) =>
        Entries.FirstOrDefault(each => each.Value.Number == number);
}
