// A bad index that is put off becomes 0, which would take the loop past its sentinel and the end of the memory.
public unsafe class Sentinel
{
    // never: all_valid
    [EntryPoint]
    public static void Sum(int n, int most, IntPtr list, float[] source, float[] sums) => Parallel.For(0, n, i =>
    {
        float sum = 0;
        for (int k = 0; k < most; k++)
        {
            int index = ((int*)list)[k];
            if (index < 0) break;
            sum += source[index];
        }
        sums[i] = sum;
    });
}
