// What main.c prints, from the methods themselves.
using System.Globalization;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
var results = new long[5];
Kernels.Tables(results);
foreach (long result in results) Console.WriteLine(result);
Kernels.Lookups(2);
Kernels.Library([5, 3, 8, 1, 9]);
for (int i = 0; i < 3; i++)
{
    Kernels.Advance(out long value);
    Console.WriteLine(value);
}
for (int i = 0; i < 1003; i++) Kernels.Record(i, i / 8.0);
Kernels.Report();
Kernels.Print(1234.5678, Side.Left | Side.Right);
Kernels.Print(-0.1, Side.Top);
for (int kind = 0; kind < 3; kind++)
{
    try
    {
        Kernels.Refuse(kind, 2.25);
    }
    catch (Exception error)
    {
        Console.WriteLine($"{error.GetType()}: {error.Message}");
    }
}
Console.WriteLine("DONE");
