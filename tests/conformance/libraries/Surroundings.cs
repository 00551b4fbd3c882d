using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Net;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What libraries ask of the runtime beside their work: time zones, calendars, sizes, clocks and chance.
public class Surroundings : Case
{
    const int Count = 400;

    record struct Header(bool IsLast, char Tag, short Length);

    static TimeZoneInfo WithSummerTime()
    {
        static TimeZoneInfo.TransitionTime LastSunday(int month) =>
            TimeZoneInfo.TransitionTime.CreateFloatingDateRule(new DateTime(1, 1, 1, 2, 0, 0), month, 5, DayOfWeek.Sunday);
        var rule = TimeZoneInfo.AdjustmentRule.CreateAdjustmentRule(
            DateTime.MinValue.Date, DateTime.MaxValue.Date, TimeSpan.FromHours(1), LastSunday(3), LastSunday(10));
        return TimeZoneInfo.CreateCustomTimeZone("Test", TimeSpan.FromHours(5.5), "Test", "Winter", "Summer", [rule]);
    }

    static long[] Dates(TimeZoneInfo zone, int i)
    {
        DateTime utc = new DateTime(2021, 1, 1, 20, 0, 0, DateTimeKind.Utc).AddDays(i);
        DateTime there = TimeZoneInfo.ConvertTimeFromUtc(utc, zone);
        DateTime here = TimeZoneInfo.ConvertTime(utc, TimeZoneInfo.Local);
        return
        [
            there.Ticks, zone.IsAmbiguousTime(there) ? zone.GetAmbiguousTimeOffsets(there)[0].Ticks : 0,
            here.Ticks, (long)here.Kind, utc.ToLocalTime().Ticks, new DateTimeOffset(there).ToUnixTimeSeconds(),
            ISOWeek.GetWeekOfYear(there), new HebrewCalendar().GetDayOfYear(there),
            new GregorianCalendar().GetWeekOfYear(there, CalendarWeekRule.FirstFullWeek, DayOfWeek.Friday),
        ];
    }

    static long[] Runtime(int i)
    {
        Trace.Assert(i >= 0);
        GC.AddMemoryPressure(i + 1);
        int[] cells = GC.AllocateArray<int>(i % 7 + 1, pinned: true);
        GC.RemoveMemoryPressure(i + 1);
#pragma warning disable SYSLIB0054 // older libraries have these two
        Thread.VolatileWrite(ref cells[0], i);
        int read = Thread.VolatileRead(ref cells[0]);
#pragma warning restore SYSLIB0054
        return
        [
            read + cells.Length, Environment.ProcessorCount, Environment.Is64BitProcess ? 1 : 0,
            Debugger.IsAttached ? 1 : 0, Marshal.SizeOf<Header>(), IPAddress.HostToNetworkOrder(i),
            i < 0 ? Marshal.SizeOf<Random>() : 0,
        ];
    }

    [EntryPoint]
    public static void Run(TimeZoneInfo zone, long[][] results) =>
        Parallel.For(0, results.Length, i => results[i] = [.. Dates(zone, i), .. Runtime(i)]);

    [EntryPoint]
    public static void Time(Stopwatch hosts, DateTime[] times, long[] milliseconds, Guid[] ids, byte[] noise)
    {
        Parallel.For(0, ids.Length, i => (times[i], ids[i]) = (DateTime.UtcNow, Guid.NewGuid()));
        RandomNumberGenerator.Fill(noise);
        var own = Stopwatch.StartNew();
        Thread.Sleep(5);
        milliseconds[0] = own.ElapsedMilliseconds;
        milliseconds[1] = hosts.ElapsedMilliseconds;
        milliseconds[2] = Environment.TickCount64;
    }

    void CheckClocksAndChance(HybRunner runner, Guid[] ids)
    {
        var (times, milliseconds, noise) = (new DateTime[ids.Length], new long[3], new byte[9999]);
        var (watch, before, ticks) = (Stopwatch.StartNew(), DateTime.UtcNow, Environment.TickCount64);
        Thread.Sleep(5);
        runner.Wrap(this).Time(watch, times, milliseconds, ids, noise);
        Expect.True(times.All(time => time > before && time <= DateTime.UtcNow), "the time lies within the launch");
        Expect.True(milliseconds[0] >= 5 && milliseconds[0] <= milliseconds[1], "the kernel's stopwatch");
        Expect.True(milliseconds[1] >= 10 && milliseconds[1] <= watch.ElapsedMilliseconds, "the host's stopwatch");
        Expect.True(milliseconds[2] > ticks, "the tick count");
        Expect.Same(256, noise.Distinct().Count(), "kinds of bytes");
    }

    public override void Check(HybRunner runner)
    {
        Guid[] first = new Guid[Count], second = new Guid[Count];
        CheckClocksAndChance(runner, first);
        CheckClocksAndChance(runner, second);
        Expect.Same(2 * Count, first.Union(second).Count(), "different ids");

        long[][] want = new long[Count][], got = new long[Count][];
        runner.Wrap(this).Run(WithSummerTime(), got);
        Run(WithSummerTime(), want);
        for (int i = 0; i < Count; i++) Expect.Same(want[i], got[i], $"day {i}");
    }
}
