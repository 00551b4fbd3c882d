using System;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// A pointer to host memory is followed, or refused where a GPU cannot reach it. Other pointers just cross.
public unsafe class HostPointers : Case
{
    sealed class Image
    {
        public int* Pixels, Tag;
        public nint Address;
    }

    struct Row
    {
        public int Length;
        public int* Start;
    }

    delegate void PointerKernel(int* pointer);

    static int* shared;

    [EntryPoint]
    static void ByField(Image image) => Increment(image.Pixels + (image.Tag == null ? 1 : 0));

    [EntryPoint]
    static void ByNumber(Image image) => new Span<int>((void*)image.Address, 1)[0]++;

    [EntryPoint]
    static void ByArgument(int* pointer) => pointer[0]++;

    [EntryPoint]
    static void ByStruct(Row row) => row.Start[row.Length - 1]++;

    [EntryPoint]
    static void ByStructs(Span<Row> rows) => ByStruct(rows[1]);

    [EntryPoint]
    static void ByElement(nint[] addresses) => (*(int*)addresses[1])++;

    [EntryPoint]
    static void ByStatic() => shared[0]++;

    [EntryPoint]
    static void Move(Image image, long[] distance)
    {
        distance[0] = image.Tag - image.Pixels;
        image.Pixels = image.Tag;
    }

    static void Increment(int* pointer) => pointer[0]++;

    public override void Check(HybRunner runner)
    {
        int* host = (int*)NativeMemory.AllocZeroed(2, sizeof(int));
        cuda.ERROR_CHECK(cuda.MallocHost(out nint pinned, sizeof(int)));
        (string Name, Action<nint> Launch)[] ways =
        [
            ("argument 'image': the field 'Pixels'", p => runner.Bind(ByField)(new() { Pixels = (int*)p, Tag = host })),
            ("argument 'image': the field 'Address'", p => runner.Bind(ByNumber)(new() { Address = p })),
            ("argument 'pointer': it", p => runner.Bind<PointerKernel>(ByArgument)((int*)p)),
            ("argument 'row': the field 'Start'", p => runner.Bind(ByStruct)(new() { Length = 1, Start = (int*)p })),
            ("argument 'rows': the field 'Start'",
                p => runner.Bind(ByStructs)(new Row[] { default, new() { Length = 1, Start = (int*)p } })),
            ("argument 'addresses': an element", p => runner.Bind(ByElement)([-1, p])),
            ("HostPointers.shared", p =>
            {
                shared = (int*)p;
                runner.Bind(ByStatic)();
            }),
        ];
        foreach (var (name, launch) in ways)
        {
            *host = *(int*)pinned = 0;
            try
            {
                launch((nint)host);
                Expect.True(Environment.GetEnvironmentVariable("CUDA_DOUBLE_DEVICES") is null, $"{name} is refused");
                Expect.Same(1, *host, name);
            }
            catch (NotSupportedException refusal) when (runner.Flavor == "CUDA")
            {
                Expect.True(refusal.Message.Contains(name) && refusal.Message.Contains("HostPointers.cs("),
                    refusal.Message);
            }
            launch(pinned);
            Expect.Same(1, *(int*)pinned, $"{name}, pinned");
        }

        var image = new Image { Pixels = host, Tag = host + 1 };
        long[] distance = [0];
        runner.Bind(Move)(image, distance);
        Expect.True(distance[0] == 1 && image.Pixels == host + 1, "pointers that are not followed");
        cuda.FreeHost(pinned);
        NativeMemory.Free(host);
    }
}
