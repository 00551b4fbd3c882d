using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A place where a kernel needs what one call in .NET lacks: a grid of threads, or native code that has only a
/// placeholder in C#. The search follows the methods that the IL names. What a kernel reaches only through an override
/// or a delegate that it is given is left to <see cref="GridlessLaunch"/>.
/// </summary>
internal sealed record GridUse(MethodBase User, int Offset, MethodBase Used)
{
    static readonly Assembly Library = typeof(GridUse).Assembly;

    static readonly Type[] GridTypes =
    [
        typeof(threadIdx), typeof(blockIdx), typeof(blockDim), typeof(gridDim), typeof(ThreadFunctions),
        typeof(SharedMemoryAllocator<>), typeof(cooperative_groups), typeof(thread_block), typeof(grid_group),
        typeof(coalesced_group), typeof(Tile), typeof(Warp),
    ];

    /// <summary>Null if there is none.</summary>
    internal static GridUse? Find(MethodInfo kernel)
    {
        var seen = new HashSet<MethodBase> { kernel };
        for (var pending = new Queue<MethodBase>(seen); pending.TryDequeue(out MethodBase? user);)
        {
            foreach (var (offset, used) in CallsOf(user))
            {
                if (NeedsGrid(used) || IsPlaceholder(used)) return new GridUse(user, offset, used);
                MethodBase definition = used.Module.ResolveMethod(used.MetadataToken)!;
                if (MayUseGrid(used.Module.Assembly) && seen.Add(definition)) pending.Enqueue(definition);
            }
        }
        return null;
    }

    public override string ToString() =>
        $"{Used.DeclaringType!.Name.Split('`')[0]}.{Used.Name.Replace("get_", "", StringComparison.Ordinal)} " +
        $"at {Line() ?? $"{User.DeclaringType}.{User.Name}"}";

    static bool NeedsGrid(MethodBase method) => method.Module.Assembly == Library && method.DeclaringType is { } type
        && (GridTypes.Contains(type.IsGenericType ? type.GetGenericTypeDefinition() : type)
            || type.Name.StartsWith("thread_block_tile", StringComparison.Ordinal)
            || method.Name is nameof(CUDAIntrinsics.__syncthreads) or nameof(CUDAIntrinsics.__syncwarp));

    // A body that calls nothing and reads no argument cannot be doing the native function's work.
    static bool IsPlaceholder(MethodBase method)
    {
        if (!MayUseGrid(method.Module.Assembly)) return false;
        IEnumerable<MemberInfo> marked = (method.DeclaringType?.GetRuntimeProperties() ?? [])
            .Where(property => property.GetMethod == method).Append<MemberInfo>(method);
        bool isNative = marked.Any(member => member.IsDefined(typeof(IntrinsicConstantAttribute))
            || member.GetCustomAttributes<IntrinsicFunctionAttribute>().Any(mark => !mark.GenerateSource));
        return isNative && MethodCode.Of(method) is { } code
            && !code.All().Exists(each => each.Mnemonic is "ldarg" or "ldarga" or "call" or "callvirt");
    }

    static bool MayUseGrid(Assembly assembly) =>
        Array.Exists(assembly.GetReferencedAssemblies(), name => name.Name == Library.GetName().Name);

    static IEnumerable<(int Offset, MethodBase Used)> CallsOf(MethodBase method)
    {
        // An iterator's code is in a class of its own.
        Type? machine = method.GetCustomAttribute<StateMachineAttribute>()?.StateMachineType;
        if (machine?.GetMethod("MoveNext", BindingFlags.Instance | BindingFlags.NonPublic) is { } steps)
            yield return (0, steps);
        if (MethodCode.Of(method) is not { } code) yield break;
        int offset = 0;
        foreach (IlInstruction instruction in code.All())
        {
            if (instruction.Code.OperandType == OperandType.InlineMethod)
                yield return (offset, (MethodBase)code.MemberOf(instruction));
            offset = instruction.Next;
        }
    }

    // Null without symbols.
    string? Line()
    {
        string path = User.Module.Assembly.Location;
        if (!File.Exists(path)) return null;
        using var file = new PEReader(File.OpenRead(path));
        file.TryOpenAssociatedPortablePdb(path, pdb => File.Exists(pdb) ? File.OpenRead(pdb) : null,
            out MetadataReaderProvider? symbols, out _);
        using (symbols)
        {
            if (symbols?.GetMetadataReader() is not { } reader) return null;
            return reader.GetMethodDebugInformation((MethodDefinitionHandle)MetadataTokens.Handle(User.MetadataToken))
                .GetSequencePoints().Where(point => !point.IsHidden && point.Offset <= Offset)
                .Select(point => reader.GetString(reader.GetDocument(point.Document).Name) +
                    $"({point.StartLine},{point.StartColumn})")
                .LastOrDefault();
        }
    }
}
