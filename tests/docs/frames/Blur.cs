using Hybridizer.Runtime.CUDAImports;

public static class Blur
{
    [EntryPoint]
    public static void Run(float[] pixels) => pixels[0] = Filters.Mean(pixels[0], pixels[1]);
}
