namespace System.Security;

/// <summary>
/// C# knows it by name, and marks the method so that .NET leaves its caller on the stack: neither inlined nor replaced
/// by a tail call. <see cref="Reflection.Assembly.GetCallingAssembly"/> is not reliable otherwise.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class DynamicSecurityMethodAttribute : Attribute;
