// Usage: Rewriter ASSEMBLY STEP... Rewrites an assembly in place with Mono.Cecil, which keeps its MVID. The steps:
//   calls, counts, detours   three ways in which coverage tools instrument every method
//   OLD=NEW                  changes a constant, in code or in a table
//   +METHOD=WHAT             starts a method with a call of one that assigns a field (assign) or throws (throw)
//   grow=STRUCT              adds a field
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

var resolver = new DefaultAssemblyResolver();
resolver.AddSearchDirectory(Path.GetDirectoryName(args[0]));
resolver.AddSearchDirectory(Path.GetDirectoryName(typeof(object).Assembly.Location));
ModuleDefinition module = ModuleDefinition.ReadModule(new MemoryStream(File.ReadAllBytes(args[0])),
    new ReaderParameters { AssemblyResolver = resolver });
MethodDefinition[] methods = [.. module.GetTypes().SelectMany(type => type.Methods).Where(method => method.HasBody)];
var tracker = new TypeDefinition("Tool", "Tracker", TypeAttributes.Abstract | TypeAttributes.Sealed,
    module.TypeSystem.Object);
var hits = new FieldDefinition("Hits", FieldAttributes.Static | FieldAttributes.Public, module.TypeSystem.Int32);
tracker.Fields.Add(hits);
module.Types.Insert(1, tracker);

foreach (string step in args[1..])
{
    switch (step.Split('='))
    {
        case ["calls" or "detours"]:
            MethodDefinition record = Define(step, [.. Count(), Instruction.Create(OpCodes.Ret)]);
            record.Parameters.Add(new ParameterDefinition(module.TypeSystem.Int32));
            Instrument(() => [Instruction.Create(OpCodes.Ldc_I4, 1000), Instruction.Create(OpCodes.Call, record)],
                step == "detours");
            break;
        case ["counts"]:
            Instrument(Count, detours: false);
            break;
        case ["grow", var name]:
            module.GetType(name).Fields.Insert(0,
                new FieldDefinition("Extra", FieldAttributes.Public, module.TypeSystem.Int32));
            break;
        case [['+', .. var name], var what]:
            methods.Single(method => method.Name == name).Body.Instructions
                .Insert(0, Instruction.Create(OpCodes.Call, Weave(what)));
            break;
        case [var old, var fresh]:
            Mutate(sbyte.Parse(old), sbyte.Parse(fresh));
            break;
        default:
            throw new ArgumentException(step);
    }
}
module.Write(args[0]);

Instruction[] Count() =>
[
    Instruction.Create(OpCodes.Ldsfld, hits), Instruction.Create(OpCodes.Ldc_I4_1), Instruction.Create(OpCodes.Add),
    Instruction.Create(OpCodes.Stsfld, hits),
];

MethodDefinition Define(string name, Instruction[] code)
{
    var method = new MethodDefinition(name, MethodAttributes.Static | MethodAttributes.Public, module.TypeSystem.Void);
    foreach (Instruction instruction in code) method.Body.Instructions.Add(instruction);
    tracker.Methods.Add(method);
    return method;
}

MethodDefinition Weave(string what) => Define(what, what == "throw"
    ? [Instruction.Create(OpCodes.Ldnull), Instruction.Create(OpCodes.Throw)]
    :
    [
        Instruction.Create(OpCodes.Ldc_I4_3),
        Instruction.Create(OpCodes.Stsfld, module.GetType("Kernels").Fields.Single(field => field.Name == "Scale")),
        Instruction.Create(OpCodes.Ret),
    ]);

void Mutate(sbyte old, sbyte fresh)
{
    foreach (Instruction instruction in methods.SelectMany(method => method.Body.Instructions))
    {
        if (old.Equals(instruction.Operand)) instruction.Operand = fresh;
        if (instruction.Operand is FieldDefinition { InitialValue: [var first, ..] table } && first == old)
            table[0] = (byte)fresh;
    }
}

void Instrument(Func<Instruction[]> probe, bool detours)
{
    var longForms = typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null))
        .ToDictionary(code => $"{code.Name}.s");
    foreach (MethodBody body in methods.Select(method => method.Body))
    {
        ILProcessor il = body.GetILProcessor();
        Instruction[] code = [.. body.Instructions];
        // After each branch and store, and where a branch arrives; the stack need not be empty there.
        var places = code.Where(at => at.Previous is null || at.Previous.Operand is Instruction or VariableDefinition
            || code.Any(branch => branch.Operand == at)).ToList();
        foreach (Instruction branch in code.Where(at => at.Operand is Instruction))
            branch.OpCode = longForms.GetValueOrDefault(branch.OpCode.Name, branch.OpCode);
        foreach (Instruction branch in code.Where(at => detours && at.Operand is Instruction
            && at.OpCode.FlowControl == FlowControl.Cond_Branch))
        {
            Instruction[] detour =
            [
                Instruction.Create(OpCodes.Br, branch.Next), .. probe(),
                Instruction.Create(OpCodes.Br, (Instruction)branch.Operand),
            ];
            branch.Operand = detour[1];
            InsertAfter(il, branch, detour);
        }
        // The old instruction moves behind the probe, so that what led to it leads to the probe.
        foreach (Instruction place in places)
        {
            Instruction moved = Instruction.Create(OpCodes.Nop);
            (moved.OpCode, moved.Operand, place.OpCode, place.Operand) =
                (place.OpCode, place.Operand, OpCodes.Nop, null);
            InsertAfter(il, place, [.. probe(), moved]);
        }
    }
}

static void InsertAfter(ILProcessor il, Instruction place, Instruction[] code)
{
    for (int index = code.Length - 1; index >= 0; index--) il.InsertAfter(place, code[index]);
}
