using System.Collections.Immutable;

namespace Generator;

/// <summary>A number that code can name: a local, a parameter, or a part of one.</summary>
sealed record Variable(string Name, Number Type, bool IsWritable = true, bool CanCapture = true);

/// <summary>What the iterations of a parallel loop may do to an array, so that they never race.</summary>
enum Role
{
    /// <summary>Anything: only one thread has it.</summary>
    Free,
    /// <summary>Read any element.</summary>
    Input,
    /// <summary>Read and write the element at OwnIndex, which no other iteration has.</summary>
    Owned,
    /// <summary>Apply Operation of Interlocked to any element.</summary>
    Counter,
}

/// <summary>What holds the elements of a sequence.</summary>
enum Form { Array, Span, Field, Resident, Rectangle }

/// <summary>Elements by index. Member is the field of each that is used, with its dot.</summary>
sealed record Sequence(string Name, Number Type, Role Role, Form Form = Form.Array, string Member = "",
    string OwnIndex = "", string Operation = "", int ShortLength = 0)
{
    /// <summary>Of a rectangle: the second index.</summary>
    public string Column { get; init; } = "";

    public string Items => Form == Form.Field ? $"{Name}.Items" : Name;

    public string Length => Form switch
    {
        Form.Resident => $"(int){Name}.Count",
        Form.Rectangle => $"{Name}.GetLength(0)",
        _ => $"{Items}.Length",
    };

    public bool IsVector => Form is not (Form.Resident or Form.Rectangle);

    public string ParameterType => (Form, Member == "" ? Type.Name : "Cell") switch
    {
        (Form.Field, var element) => $"Holder<{element}>",
        (Form.Resident, var element) => $"ResidentArrayGeneric<{element}>",
        (Form.Rectangle, var element) => $"{element}[,]",
        (_, var element) => $"{element}[]",
    };

    public Code At(object index) => new($"{Items}[{index}{(Column == "" ? "" : ", ")}{Column}]{Member}");
}

sealed record Function(string Name, Number Result, Number Value, Number? Reference);

/// <summary>What the code at one place may use.</summary>
sealed record Scope
{
    public ImmutableList<Variable> Variables { get; init; } = [];

    public ImmutableList<Sequence> Sequences { get; init; } = [];

    public ImmutableList<Function> Functions { get; init; } = [];

    /// <summary>Expressions that count from 0 to below n, or to a few: the stuff of affine indices.</summary>
    public ImmutableList<string> Counters { get; init; } = [];

    public int LoopDepth { get; init; }

    /// <summary>The statements that leave from here, such as "break".</summary>
    public ImmutableList<string> Exits { get; init; } = [];

    public Scope With(params Variable[] variables) => this with { Variables = Variables.AddRange(variables) };

    public Scope With(Sequence sequence) => this with { Sequences = Sequences.Add(sequence) };

    public Scope WithCounter(string counter) =>
        With(new Variable(counter, Number.Int, IsWritable: false)) with { Counters = Counters.Add(counter) };

    public Scope InLambda() => this with
    {
        Variables = Variables.RemoveAll(variable => !variable.CanCapture),
        Sequences = Sequences.RemoveAll(sequence => sequence.Form == Form.Span),
        Exits = [],
    };
}
