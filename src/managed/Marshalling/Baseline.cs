using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// What kernels may assign in an image, as they got it, packed in the order of the runs. The same pass gives the
/// image's pointers their addresses.
/// </summary>
internal sealed unsafe class Baseline(Graph graph) : IRunVisitor, IDisposable
{
    readonly NativeBlock bytes = new();
    long oldAddress, shift;

    internal byte* Start => bytes.Start;

    /// <summary>Nothing in the image can come back.</summary>
    internal bool IsEmpty => bytes.Size == 0;

    internal void Reserve()
    {
        long size = 0;
        foreach (ref Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            run.BaselineStart = size;
            if (run.First < graph.WrittenEnd) size += run.BaselineSize;
        }
        bytes.Resize(0);
        bytes.Resize(size);
    }

    /// <summary>
    /// Moves the pointers that count the image from one address to another, and saves what may change.
    /// </summary>
    internal void Take(long from, long to)
    {
        (oldAddress, shift) = (from, graph.HasUnplacedPointers ? to - from : 0);
        if (shift != 0 || !IsEmpty) graph.ForEachRun(this);
    }

    public void Dispose() => bytes.Dispose();

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    void IRunVisitor.Visit(in Run run)
    {
        byte* image = graph.Image.Start, saved = Start + run.BaselineStart;
        bool saves = run.First < graph.WrittenEnd;
        ItemTable items = graph.Items;
        for (int number = run.First; number < run.End; number++)
        {
            ref Item item = ref items[number];
            if (item.IsNode) continue;
            Layout layout = item.Layout;
            long count = run.CountOf(item);
            byte* value = image + item.Offset + run.From * layout.DeviceSize;
            if (shift != 0 && layout.HasReferences) MovePointers(layout, value, count);
            if (!saves || !layout.IsWritten) continue;
            long size = layout.WrittenSize;
            if (size == layout.DeviceSize) (size, count) = (size * count, 1);
            for (; count > 0; count--, value += layout.DeviceSize, saved += size)
                ShortCopy.Run(ref *saved, ref value[layout.WrittenStart], size);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void MovePointers(Layout layout, byte* value, long count)
    {
        ulong size = (ulong)graph.ImageSize;
        for (; count > 0; count--, value += layout.DeviceSize)
        {
            foreach (ref readonly Step step in layout.References.AsSpan())
            {
                long pointer = Unsafe.ReadUnaligned<long>(value + step.Device);
                if ((ulong)(pointer - oldAddress - graph.RootsEnd) < size - (ulong)graph.RootsEnd)
                    Unsafe.WriteUnaligned(value + step.Device, pointer + shift);
            }
        }
    }
}
