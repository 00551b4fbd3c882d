namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The way out where a satellite does not fit the program, and the user cannot build its library.</summary>
internal static class PackageAdvice
{
    internal const string Text = "If the kernel is a package's, build the program with CompileCUDA on, where there is " +
        "a C++ compiler and, for the GPU, nvcc or NVRTC";
}
