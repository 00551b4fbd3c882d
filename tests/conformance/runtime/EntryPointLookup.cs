using System;
using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

// Entry points are found on static classes, on base classes, on the runner itself, and by their type arguments.
public class EntryPointLookup : Case
{
    static class Library
    {
        [EntryPoint]
        public static void StoreInLibrary(int[] cell, int value = 42) => cell[0] = value;

        [EntryPoint]
        public static void Double<T>(T[] values) where T : struct, INumber<T>
        {
            for (int i = 0; i < values.Length; i++) values[i] += values[i];
        }
    }

    class Parent
    {
        [EntryPoint]
        void Hidden(int[] cell) => cell[0] = -1;

        [EntryPoint]
        public virtual void Replaced(int[] cell) => cell[0] = -2;
    }

    sealed class Child : Parent
    {
        public override void Replaced(int[] cell) => cell[0] = -3;
    }

    public override void Check(HybRunner runner)
    {
        int[] cell = [0];
        dynamic library = runner.Wrap(typeof(Library));
        library.StoreInLibrary(cell);
        Expect.Same(42, cell[0], "an optional argument");
        library.SetDistrib(1, 1).StoreInLibrary(value: (byte)7, cell: cell);
        Expect.Same(7, cell[0], "named arguments");

        dynamic direct = runner;
        direct.SetDistrib(2, 32).StoreInLibrary(cell, 8);
        Expect.Same(8, cell[0], "on the runner");

        float[] floats = [1.5f];
        Library.Double(floats);
        library.Double(floats);
        runner.Bind(Library.Double<int>)(cell);
        Expect.Same((6f, 16), (floats[0], cell[0]), "generic instances");

        dynamic child = runner.Wrap(new Child());
        child.Hidden(cell);
        Expect.Same(-1, cell[0], "a private method of the base class");
        Expect.Throws<ArgumentException>(() => child.Replaced(cell), "Replaced", "[EntryPoint]");
        dynamic unseen = Array.CreateInstance(Type.GetType("System.UInt128"), 1);
        Expect.Throws<EntryPointNotFoundException>(() => library.Double(unseen), "HybridRegisterTemplate");
    }
}
