using Hybridizer.Runtime.CUDAImports;

const int n = 1 << 20;
double[] a = new double[n], b = new double[n], expected = new double[n];
for (int i = 0; i < n; i++) (a[i], b[i], expected[i]) = (i, Math.Sqrt(i), i + Math.Sqrt(i));

HybRunner runner = SatelliteLoader.Load();
runner.For(0, n, i => a[i] += b[i]);

bool same = a.SequenceEqual(expected);
Console.WriteLine(same ? "DONE" : "The kernel's result differs from .NET's.");
return same ? 0 : 1;
