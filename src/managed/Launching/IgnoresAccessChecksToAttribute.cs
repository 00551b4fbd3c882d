namespace System.Runtime.CompilerServices;

/// <summary>The CLR knows this attribute by name, but .NET does not define it.</summary>
[AttributeUsage(AttributeTargets.Assembly, AllowMultiple = true)]
internal sealed class IgnoresAccessChecksToAttribute(string assemblyName) : Attribute
{
    public string AssemblyName { get; } = assemblyName;
}
