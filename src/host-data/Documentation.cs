using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Xml.Linq;

namespace Hybridizer.HostData;

/// <summary>The comments in the C# compiler's XML file, as plain text.</summary>
sealed class Documentation
{
    const int MostInheritances = 8;

    // Stands for a blank of a code block, which must outlast the joining of blanks.
    const char KeptBlank = '\0';

    readonly Dictionary<string, XElement> members = [];

    internal Documentation(string path)
    {
        // Reading XML takes as long as all the rest.
        if (File.ReadAllText(path) is var text && text.Contains("<member ", StringComparison.Ordinal)) Read(text);
    }

    void Read(string text)
    {
        foreach (XElement member in XDocument.Parse(text, LoadOptions.PreserveWhitespace).Descendants("member"))
            members.TryAdd((string?)member.Attribute("name") ?? "", member);
    }

    internal string? Of(MemberInfo member)
    {
        if (members.Count == 0) return null;
        XElement? element = members.GetValueOrDefault(IdOf(member));
        for (int i = 0; i < MostInheritances && element?.Element("inheritdoc")?.Attribute("cref") is { } source; i++)
            element = members.GetValueOrDefault(source.Value);
        if (element is null) return null;
        var text = new StringBuilder();
        // The compiler indents every line.
        foreach (string line in Inside(element).Split('\n'))
            text.Append(string.Join(' ', line.Split([' ', '\t'], StringSplitOptions.RemoveEmptyEntries))).Append('\n');
        string joined = text.ToString();
        while (joined.Contains("\n\n\n", StringComparison.Ordinal)) joined = joined.Replace("\n\n\n", "\n\n");
        return joined.Trim('\n').Replace(KeptBlank, ' ');
    }

    static string Inside(XElement element) => string.Concat(element.Nodes().Select(node => node switch
    {
        XText text when string.IsNullOrWhiteSpace(text.Value) && element.Name.LocalName is "member" or "list" => "",
        XText text => text.Value,
        XElement child => Render(child),
        _ => "",
    }));

    static string Render(XElement element)
    {
        string inside = Inside(element).Trim(), name = element.Attribute("name")?.Value ?? TargetOf(element);
        return element.Name.LocalName switch
        {
            "summary" or "remarks" or "para" or "value" or "list" => $"\n\n{inside}\n\n",
            "example" => $"\n\nExample: {inside}\n\n",
            "param" or "typeparam" => $"{name}: {inside}\n",
            "returns" => $"result: {inside}\n",
            "exception" => $"Faults with {name}: {inside}\n",
            "seealso" => $"See also {(inside is "" ? name : inside)}.\n",
            "item" or "listheader" => $"- {inside}\n",
            "term" => $"{inside}: ",
            "br" => "\n",
            "code" => $"\n\n{KeepIndentation(element.Value)}\n\n",
            _ => inside is "" ? name : element.Attribute("href") is { } link ? $"{inside} ({link.Value})" : inside,
        };
    }

    static string KeepIndentation(string code)
    {
        string[] lines = [.. code.Split('\n').Where(line => line.Trim() is not "")];
        int margin = lines.Select(line => line.Length - line.TrimStart().Length).DefaultIfEmpty().Min();
        return string.Join('\n', lines.Select(line => $"  {line[margin..]}".Replace(' ', KeptBlank)));
    }

    // "M:Space.Class.Method``1(System.Int32)" gives "Method".
    static string TargetOf(XElement element)
    {
        if (element.Attribute("cref")?.Value is not { } id)
            return (element.Attribute("langword") ?? element.Attribute("href"))?.Value ?? "";
        id = id.Split('(')[0];
        return id[(id.LastIndexOfAny(['.', ':']) + 1)..].Split('`')[0];
    }

    // As ECMA-334 D.4.2 has them.
    static string IdOf(MemberInfo member)
    {
        if (member is Type type) return $"T:{DefinitionOf(type)}";
        string name = $"{DefinitionOf(member.DeclaringType!)}.{member.Name}";
        if (member is not MethodInfo) return $"{(member is FieldInfo ? 'F' : 'P')}:{name}";
        MethodBase method = member.Module.ResolveMethod(member.MetadataToken)!;
        string parameters = string.Join(',', method.GetParameters().Select(each => NameOf(each.ParameterType)));
        return $"M:{name}{(method.IsGenericMethod ? $"``{method.GetGenericArguments().Length}" : "")}" +
            (parameters is "" ? "" : $"({parameters})");
    }

    static string DefinitionOf(Type type) =>
        type.DeclaringType is { } outer ? $"{DefinitionOf(outer)}.{type.Name}" : $"{type.Namespace}.{type.Name}".TrimStart('.');

    static string NameOf(Type type)
    {
        if (type.IsGenericParameter) return $"{(type.IsGenericMethodParameter ? "``" : "`")}{type.GenericParameterPosition}";
        if (type.GetElementType() is { } element)
        {
            return NameOf(element) + (type.IsByRef ? "@" : type.IsPointer ? "*" : type.IsSZArray ? "[]"
                : $"[{string.Join(',', Enumerable.Repeat("0:", type.GetArrayRank()))}]");
        }
        var arguments = new Queue<Type>(type.GetGenericArguments());
        return string.Join('.', DefinitionOf(type).Split('.').Select(part => part.Split('`') is [var stem, var count]
            ? $"{stem}{{{string.Join(',', Enumerable.Range(0, int.Parse(count)).Select(_ => NameOf(arguments.Dequeue())))}}}"
            : part));
    }
}
