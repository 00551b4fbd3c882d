// A widened store writes whole elements, so a loop gets one only if each iteration does.
// options: --report-loops
// says: not every iteration writes all of its element of 'halves'
// says: not every iteration writes all of its element of 'clamped'
// says: not every iteration writes all of its element of 'sometimes'
// says: not every iteration writes all of its element of 'padded'
// never: hyb::updates(&halves[
// never: hyb::updates(&clamped[
// never: hyb::updates(&sometimes[
// never: hyb::updates(&padded[
// emits: hyb::updates(&swapped[0])
// emits: hyb::writes(&filled[0])
// emits: hyb::updates(&either[0])
class Kernels
{
    struct Pair
    {
        public int Left, Right;
    }

    struct Padded
    {
        public int Wide;
        public byte Narrow;
    }

    [EntryPoint]
    static void OneField(Pair[] halves) => Parallel.For(0, halves.Length, i => halves[i].Left++);

    [EntryPoint]
    static void SomeElements(int[] clamped) => Parallel.For(0, clamped.Length, i =>
    {
        if (clamped[i] < 0) clamped[i] = 0;
    });

    [EntryPoint]
    static void SomeFields(Pair[] sometimes) => Parallel.For(0, sometimes.Length, i =>
    {
        if (++sometimes[i].Left > 9) sometimes[i].Right = 0;
    });

    [EntryPoint]
    static void NotPadding(Padded[] padded) => Parallel.For(0, padded.Length, i =>
    {
        padded[i].Wide++;
        padded[i].Narrow++;
    });

    [EntryPoint]
    static void EveryField(Pair[] swapped, Pair[] filled, int n) => Parallel.For(0, n, i =>
    {
        (swapped[i].Left, swapped[i].Right) = (swapped[i].Right, swapped[i].Left);
        filled[i].Left = i;
        filled[i].Right = n;
    });

    [EntryPoint]
    static void EveryWay(Pair[] either) => Parallel.For(0, either.Length, i =>
    {
        if (either[i].Left > 0) either[i] = default;
        else (either[i].Left, either[i].Right) = (1, i);
    });
}
