using System;
using System.Diagnostics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What a debugger shows of a resident array or a view: the newest values, up to about a million.</summary>
internal sealed class ResidentDebugView<T> where T : struct
{
    const int MostIn1D = 1 << 20, MostIn2D = 1 << 10, MostIn3D = 100;

    public ResidentDebugView(ResidentArrayGeneric<T> array) : this(array.Slice(0, (int)Math.Min(array.Count, MostIn1D)))
    {
    }

    public ResidentDebugView(ResidentView<T> view) => Items = view[..Math.Min(view.Length, MostIn1D)].ToArray();

    public ResidentDebugView(ResidentView2D<T> view) =>
        Items = view[..Math.Min(view.Rows, MostIn2D), ..Math.Min(view.Columns, MostIn2D)].ToArray();

    public ResidentDebugView(ResidentView3D<T> view) => Items = view.Slice(0, 0, 0, Math.Min(view.Planes, MostIn3D),
        Math.Min(view.Rows, MostIn3D), Math.Min(view.Columns, MostIn3D)).ToArray();

    [DebuggerBrowsable(DebuggerBrowsableState.RootHidden)]
    public Array Items { get; }
}
