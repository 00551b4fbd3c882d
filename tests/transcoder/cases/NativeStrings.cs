// says: a string for the native function 'printf' must be a literal
class Kernels
{
    [IntrinsicFunction("printf")] static extern int Print(string format, string text);

    [EntryPoint]
    static void Run(int[] values)
    {
        Print("%s", "fine");
        Print("%s", values[0] > 0 ? "positive" : "other"); // error HYB0108
    }
}
