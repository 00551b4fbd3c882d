using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>Where code comes from.</summary>
static class Origins
{
    internal static readonly string Framework = Path.GetDirectoryName(typeof(object).Assembly.Location)!;

    internal static bool IsOurs(string path) =>
        Path.GetFileName(path) == Path.GetFileName(typeof(HybRunner).Assembly.Location);

    internal static bool IsUsers(Type? type) => type?.Assembly.Location is { Length: > 0 } path
        && Path.GetDirectoryName(path) != Framework && !IsOurs(path);

    /// <summary>The C# line of an instruction, or without symbols its method.</summary>
    internal static string LineOf(MethodBase method, int offset)
    {
        string path = Path.ChangeExtension(method.Module.Assembly.Location, ".pdb");
        if (File.Exists(path))
        {
            using var provider = MetadataReaderProvider.FromPortablePdbStream(File.OpenRead(path));
            MetadataReader symbols = provider.GetMetadataReader();
            SequencePoint[] points = [.. symbols
                .GetMethodDebugInformation(MetadataTokens.MethodDefinitionHandle(method.MetadataToken))
                .GetSequencePoints().Where(point => !point.IsHidden)];
            if (points.Length > 0)
            {
                SequencePoint at = points.LastOrDefault(point => point.Offset <= offset, points[0]);
                return $"{symbols.GetString(symbols.GetDocument(at.Document).Name)}({at.StartLine},{at.StartColumn})";
            }
        }
        return $"{method.DeclaringType}.{method.Name}";
    }
}
