// A stack machine with a ref-struct decoder and a union for its values.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class BytecodeMachine : Case
{
    enum Op : byte { Push, Load, Store, Add, Multiply, JumpIfPositive, Root, Halt }

    [StructLayout(LayoutKind.Explicit)]
    public struct Value
    {
        [FieldOffset(0)] public long Integer;
        [FieldOffset(0)] public double Real;
        public static implicit operator Value(long integer) => new() { Integer = integer };
    }

    ref struct Decoder
    {
        readonly ReadOnlySpan<byte> code;
        readonly ref int counter;

        public Decoder(ReadOnlySpan<byte> code, ref int counter)
        {
            this.code = code;
            this.counter = ref counter;
        }

        public T Read<T>() where T : unmanaged =>
            MemoryMarshal.Read<T>(code[counter..(counter += Unsafe.SizeOf<T>())]);

        public short Immediate() => BinaryPrimitives.ReverseEndianness(Read<short>());
    }

    static double Execute(ReadOnlySpan<byte> image, long argument)
    {
        if (!image.StartsWith("VM1"u8)) throw new FormatException("Not a program.");
        int counter = 0;
        var decoder = new Decoder(image[3..], ref counter);
        Span<Value> locals = [argument, 1];
        var stack = new Stack<Value>();
        while (true)
            switch (decoder.Read<Op>())
            {
                case Op.Push: stack.Push(decoder.Immediate()); break;
                case Op.Load: stack.Push(locals[decoder.Read<byte>()]); break;
                case Op.Store: locals[decoder.Read<byte>()] = stack.Pop(); break;
                case Op.Add: stack.Push(stack.Pop().Integer + stack.Pop().Integer); break;
                case Op.Multiply: stack.Push(checked(stack.Pop().Integer * stack.Pop().Integer)); break;
                case Op.JumpIfPositive:
                    int target = decoder.Immediate();
                    if (stack.Pop() is { Integer: > 0 }) counter = target;
                    break;
                case Op.Root: stack.Push(new() { Real = Math.Sqrt(stack.Pop().Integer) }); break;
                case Op.Halt: return stack.TryPop(out Value top) ? top.Real : double.NaN;
                case var other: throw new NotSupportedException($"Unknown opcode {other} at {counter:X4}");
            }
    }

    [EntryPoint]
    public static void Run(byte[] image, double[] results) =>
        Parallel.For(0, results.Length, i => results[i] = Execute(image, i + 1));

    public override void Check(HybRunner runner)
    {
        // The square root of the argument's factorial.
        byte[] image = [.. "VM1"u8, 1, 0, 1, 1, 4, 2, 1, 1, 0, 0, 255, 255, 3, 2, 0, 1, 0, 5, 0, 0, 1, 1, 6, 7];
        double[] want = new double[18], got = new double[18];
        Run(image, want);
        runner.Wrap(this).Run(image, got);
        Expect.Same(want, got);
    }
}
