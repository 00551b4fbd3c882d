using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

#pragma warning disable CS0169, CS0649 // the transcoder's code assigns the fields
#pragma warning disable CS8500 // a ref field cannot lead to a ref struct, so `ref object` stands for any address

namespace Hybridizer.KernelLibrary;

/// <summary>
/// An exception on its way to a handler. It holds what the host would be told, and becomes an object only for a handler
/// that looks at it. See the transcoder's ir/exceptions.h.
/// </summary>
unsafe ref struct Thrown
{
    // The first are those of HybFaultKind, and the others those of ThrownKind. Each parallel loop that it has left adds
    // to its kind, since .NET wraps it there.
    const int Index = 1, Null = 2, Divide = 3, Overflow = 4, Cast = 5, ArrayType = 6, Slice = 7, Listed = 8;
    const int Object = 254, Searched = 255, LeftLoop = 256;

    int kind, position, listedType;
    long first, second;
    object? payload; // the exception, or the message of a listed one
    ref object clauses;

    internal delegate bool Filter(ref object variables, Exception exception);

    /// <summary>A catch that is in force, on the way to a filter.</summary>
    internal ref struct Clause
    {
        internal ref object Outer, Variables;
        internal Filter Accepts;
        internal bool IsChosen;
    }

    [Native("is_listed_type")] static extern bool IsListedType(int type, int wanted);

    internal static bool Is<T>(ref Thrown thrown) => thrown.kind switch
    {
        Index => Primitive.Is<IndexOutOfRangeException, T>(),
        Slice => Primitive.Is<ArgumentOutOfRangeException, T>(),
        Null => Primitive.Is<NullReferenceException, T>(),
        Divide => Primitive.Is<DivideByZeroException, T>(),
        Overflow => Primitive.Is<OverflowException, T>(),
        Cast => Primitive.Is<InvalidCastException, T>(),
        ArrayType => Primitive.Is<ArrayTypeMismatchException, T>(),
        Listed => IsListedType(thrown.listedType, Primitive.TypeId<T>()),
        < LeftLoop => thrown.payload is T,
        _ => Primitive.Is<AggregateException, T>(),
    };

    internal static Exception ToException(ref Thrown thrown)
    {
        Exception exception = (thrown.kind % LeftLoop) switch
        {
            Index => new IndexOutOfRangeException(),
            Slice => new ArgumentOutOfRangeException(),
            Null => new NullReferenceException(),
            Divide => new DivideByZeroException(),
            Overflow => new OverflowException(),
            Cast => new InvalidCastException(),
            ArrayType => new ArrayTypeMismatchException(),
            Listed => throw new NotSupportedException("A handler needs an exception of which only the type was kept."),
            _ => Unsafe.As<Exception>(thrown.payload!),
        };
        for (int kind = thrown.kind; kind >= LeftLoop; kind -= LeftLoop) exception = new AggregateException(exception);
        if (thrown.kind != Searched) thrown.kind = Object;
        thrown.payload = exception;
        return exception;
    }

    /// <summary>Only where a kernel reads messages, since the names of types come from the host.</summary>
    internal static void ExplainCast(ref Thrown thrown, Type found, Type wanted)
    {
        if (thrown.kind % LeftLoop != Cast) return;
        thrown.payload = new InvalidCastException(
            "Unable to cast object of type '" + found.ToString() + "' to type '" + wanted.ToString() + "'.");
        thrown.kind += Object - Cast;
    }

    /// <summary>.NET's first pass, which runs the filters ahead of the finally blocks inside them.</summary>
    internal static void Search(ref Thrown thrown)
    {
        if (thrown.kind == Searched || Unsafe.IsNullRef(ref thrown.clauses)) return;
        Exception exception = ToException(ref thrown);
        thrown.kind = Searched;
        for (Clause* clause = At(ref thrown.clauses); clause is not null; clause = At(ref clause->Outer))
        {
            try
            {
                clause->IsChosen = clause->Accepts(ref clause->Variables, exception);
            }
            catch
            {
                clause->IsChosen = false;
            }
            if (clause->IsChosen) return;
        }
    }

    /// <summary>What `throw;` sends on is searched for anew.</summary>
    internal static void Reopen(ref Thrown thrown) => thrown.kind = Object;

    /// <summary>The filter of a catch that has only a type.</summary>
    internal static bool HasType<T>(ref object variables, Exception exception) => exception is T;

    static Clause* At(ref object clause) => (Clause*)Unsafe.AsPointer(ref clause);
}

// A kernel has no stack traces to keep.
[ReplacesType("System.Runtime.ExceptionServices.ExceptionDispatchInfo")]
sealed class ExceptionDispatchInfo(Exception source)
{
    public Exception SourceException => source;

    public static ExceptionDispatchInfo Capture(Exception source) =>
        new(source ?? throw new ArgumentNullException(nameof(source)));

    [DoesNotReturn]
    public static void Throw(Exception source) => throw source ?? new ArgumentNullException(nameof(source));

    [DoesNotReturn]
    public void Throw() => throw source;
}
