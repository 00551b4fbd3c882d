using System.Reflection;

/// <summary>The objects of a program, and its own values of the statics, which are only in place during Use.</summary>
sealed class Heap
{
    public Heap(Type program, HeapBuilder builder)
    {
        (Program, Builder) = ((HeapProgram)Activator.CreateInstance(program)!, builder);
        StaticFields = Program.StaticsClass.GetFields();
        builder.Build(Program);
        Statics = ReadStatics();
    }

    public HeapProgram Program { get; }

    public HeapBuilder Builder { get; }

    public FieldInfo[] StaticFields { get; }

    public object?[] Statics { get; private set; }

    public void Use(Action<HeapProgram> action)
    {
        foreach ((FieldInfo field, object? value) in StaticFields.Zip(Statics)) field.SetValue(null, value);
        action(Program);
        Statics = ReadStatics();
    }

    object?[] ReadStatics() => Array.ConvertAll(StaticFields, field => field.GetValue(null));
}
