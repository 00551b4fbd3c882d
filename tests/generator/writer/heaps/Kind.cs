namespace Generator;

/// <summary>A type that the heap of a program may hold.</summary>
abstract class Kind(string name)
{
    /// <summary>The host's expression for a random value, in which <c>build</c> is the checker's HeapBuilder.</summary>
    public virtual string Build => $"build.Reference<{this}>(() => {BuildNew})";

    public virtual bool IsReference => true;

    /// <summary>Whether a value may lead to memory that can be written.</summary>
    public virtual bool LeadsToMemory => true;

    protected virtual string BuildNew => $"new {this}()";

    public virtual bool Accepts(Kind value) => value.ToString() == name;

    public override string ToString() => name;

    protected static string BuildAny(IEnumerable<string> choices, Kind kind) =>
        $"build.Any<{kind}>({string.Join(", ", choices.Select(choice => $"() => {choice}"))})";
}

/// <summary>A member of a class or struct. What a shared one refers to may be reached by every iteration.</summary>
sealed record Field(string Name, Kind Kind, bool IsShared = false, bool IsPrivate = false)
{
    public string Build => IsShared ? $"build.Shared(() => {Kind.Build})" : Kind.Build;

    public string Declaration => $"{(IsPrivate ? "" : "public ")}{Kind} {Name};\n";
}

sealed class NumberKind(Number number) : Kind(number.Name)
{
    public Number Number => number;

    public override string Build => $"build.Number<{this}>()";

    public override bool IsReference => false;

    public override bool LeadsToMemory => false;
}

sealed class StructKind(string name, Field[] fields) : Kind(name)
{
    public Field[] Fields => fields;

    public override string Build => $"new {this}(build)";

    public override bool IsReference => false;

    public override bool LeadsToMemory => fields.Any(member => member.Kind.LeadsToMemory);

    public bool IsPlain => fields.All(member => member.Kind is NumberKind or StructKind { IsPlain: true });
}

sealed class ClassKind : Kind
{
    public ClassKind(string name, ClassKind? parent) : base(name)
    {
        Parent = parent;
        for (ClassKind? each = this; each is not null; each = each.Parent) each.Descendants.Add(this);
    }

    public ClassKind? Parent { get; }

    /// <summary>Itself too.</summary>
    public List<ClassKind> Descendants { get; } = [];

    public List<Field> Declared { get; } = [];

    public IEnumerable<Field> Fields => (Parent?.Fields ?? []).Concat(Declared);

    protected override string BuildNew => BuildAny(Descendants.Select(kind => $"new {kind}()"), this);

    public override bool Accepts(Kind value) => Descendants.Contains(value);
}

sealed class ArrayKind(Kind element, bool isRectangle = false) : Kind(NameOf($"{element}", isRectangle))
{
    public Kind Element => element;

    public bool IsRectangle => isRectangle;

    protected override string BuildNew => $"build.{(isRectangle ? "Rectangle" : "Vector")}(() => {element.Build})";

    /// <summary>C# writes the outermost brackets first.</summary>
    public static string NameOf(string element, bool isRectangle = false) =>
        element.Insert($"{element}[".IndexOf('[', StringComparison.Ordinal), isRectangle ? "[,]" : "[]");
}

sealed class StringKind() : Kind("string")
{
    public override bool LeadsToMemory => false;

    protected override string BuildNew => "build.Text()";
}

/// <summary>A variable of type object, which holds a box, a string or an instance of a class.</summary>
sealed class ObjectKind(Kind[] contents) : Kind("object")
{
    public Kind[] Contents => contents;

    protected override string BuildNew => BuildAny(contents.Select(kind => kind.Build), this);

    public override bool Accepts(Kind value) => value == this || contents.Any(kind => kind.Accepts(value));
}

/// <summary>The checker's delegate Rule: a static method, a closure, or a method of an instance of a class.</summary>
sealed class RuleKind(ClassKind target) : Kind("Rule")
{
    protected override string BuildNew =>
        BuildAny(["Rules.Twice", "Rules.Adding(build.Number<int>())", $"Rules.Of({target.Build})"], this);
}
