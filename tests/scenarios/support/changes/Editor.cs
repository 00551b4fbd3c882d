// Usage: Editor ASSEMBLY SOURCE REFERENCES EDITED...
// Compiles each edited copy of the source to a delta of Hot Reload beside it, and to a second one, .undo, that takes
// it back. REFERENCES is a file with a path on each line. An edit must not move any of the text that it leaves alone.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Emit;

var image = new PEReader(File.OpenRead(args[0]));
MetadataReader metadata = image.GetMetadataReader();
MetadataReader symbols = MetadataReaderProvider
    .FromPortablePdbStream(File.OpenRead(Path.ChangeExtension(args[0], "pdb"))).GetMetadataReader();
string name = Path.GetFileNameWithoutExtension(args[0]);
var references = File.ReadAllLines(args[2]).Select(path => MetadataReference.CreateFromFile(path)).ToList();
Guid localSlots = new("755F52A8-91C5-45BE-B4B8-209571E552BD"), lambdas = new("A643004C-0240-496F-A783-30D64F4979DE");

foreach (string path in args[3..])
{
    Compilation original = Compile(args[1]), edited = Compile(path);
    EmitBaseline baseline = EmitBaseline.CreateInitialBaseline(original, ModuleMetadata.CreateFromFile(args[0]),
        method => EditAndContinueMethodDebugInformation.Create(
            DebugData(method, localSlots), DebugData(method, lambdas)),
        method => image.GetMethodBody(metadata.GetMethodDefinition(method).RelativeVirtualAddress).LocalSignature,
        hasPortableDebugInformation: true);
    Emit(Emit(baseline, original, edited, path), edited, Compile(args[1]), $"{path}.undo");
}

Compilation Compile(string path) => CSharpCompilation.Create(name,
    [
        CSharpSyntaxTree.ParseText(File.ReadAllText(path)),
        CSharpSyntaxTree.ParseText(
            $"[assembly: System.Reflection.AssemblyVersion(\"{metadata.GetAssemblyDefinition().Version}\")]"),
    ], references, new(OutputKind.DynamicallyLinkedLibrary));

ImmutableArray<byte> DebugData(MethodDefinitionHandle method, Guid kind) => symbols.GetCustomDebugInformation(method)
    .Select(symbols.GetCustomDebugInformation).Where(data => symbols.GetGuid(data.Kind) == kind)
    .Select(data => symbols.GetBlobContent(data.Value)).FirstOrDefault();

EmitBaseline Emit(EmitBaseline baseline, Compilation before, Compilation after, string path)
{
    SemanticModel oldModel = before.GetSemanticModel(before.SyntaxTrees.First());
    SemanticModel newModel = after.GetSemanticModel(after.SyntaxTrees.First());
    SyntaxNode OldOf(SyntaxNode node) => oldModel.SyntaxTree.GetRoot().DescendantNodes()
        .FirstOrDefault(old => old.SpanStart == node.SpanStart && old.RawKind == node.RawKind);

    var edits = new List<SemanticEdit>();
    // The members of a new class come with it.
    bool WasThere(SyntaxNode node) => node.Parent is null || OldOf(node) is not null;
    foreach (SyntaxNode node in newModel.SyntaxTree.GetRoot().DescendantNodes(WasThere))
    {
        if (node is not MemberDeclarationSyntax || newModel.GetDeclaredSymbol(node) is not { } symbol) continue;
        if (OldOf(node) is not { } old)
            edits.Add(new(SemanticEditKind.Insert, null, symbol));
        else if (node is BaseMethodDeclarationSyntax && old.ToString() != node.ToString())
            edits.Add(new(SemanticEditKind.Update, oldModel.GetDeclaredSymbol(old), symbol, OldOf,
                preserveLocalVariables: true));
    }
    using FileStream tables = File.Create($"{path}.metadata"), il = File.Create($"{path}.il");
    EmitDifferenceResult result = after.EmitDifference(baseline, edits, _ => false, tables, il, new MemoryStream());
    if (!result.Success) throw new Exception(string.Join('\n', result.Diagnostics));
    File.WriteAllText($"{path}.name", name);
    return result.Baseline;
}
