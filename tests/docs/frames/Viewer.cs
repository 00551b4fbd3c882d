using Hybridizer.Runtime.CUDAImports;

float[] pixels = [1, 3];
HybRunner.Cuda().Bind(Blur.Run)(pixels);
Console.WriteLine($"viewer {Filters.Mean(pixels[0], 6)}");
