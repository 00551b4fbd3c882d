using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A class made at run time, with ordinary public methods for some entry points. C#'s own run-time binder then chooses
/// among them, so overloads, conversions, inference and optional arguments follow the language.
/// </summary>
internal sealed class ProxyType
{
    const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
        | BindingFlags.Instance | BindingFlags.Static;

    static readonly ReflectionCache<Type, ProxyType> ByWrappedType = new();

    readonly MethodInfo[] methods;
    readonly AssemblyBuilder assembly;
    readonly HashSet<Assembly> trusted = [];
    readonly Type type;

    internal ProxyType(string name, MethodInfo[] methods)
    {
        if (!RuntimeFeature.IsDynamicCodeSupported)
            throw new PlatformNotSupportedException(
                "Wrap and launches through `dynamic` need dynamic code, which this program has switched off, as " +
                "PublishAot does and programs of one file do by default. Launch with Bind, as in " +
                $"`runner.Bind({methods[0].Name})(...)`, or set the property " +
                "DynamicCodeSupport to true.");
        this.methods = methods;
        bool isCollectible = Lifetime.IsCollectible || Array.Exists(methods, method => method.IsCollectible);
        assembly = AssemblyBuilder.DefineDynamicAssembly(new("Hybridizer.Proxy"),
            isCollectible ? AssemblyBuilderAccess.RunAndCollect : AssemblyBuilderAccess.Run);
        Trust(typeof(Launch));
        TypeBuilder builder = assembly.DefineDynamicModule("Hybridizer.Proxy")
            .DefineType(name, TypeAttributes.Public | TypeAttributes.Sealed, typeof(KernelProxy));
        builder.DefineDefaultConstructor(MethodAttributes.Public);
        foreach (ProxySignature signature in ProxySignature.For(methods)) Define(builder, signature);
        type = builder.CreateType();
    }

    internal static ProxyType For(Type wrapped) => ByWrappedType.GetOrAdd(wrapped, static wrapped =>
    {
        var methods = new List<MethodInfo>();
        for (Type? owner = wrapped; owner is not null && owner != typeof(object); owner = owner.BaseType)
            methods.AddRange(Array.FindAll(owner.GetMethods(Declared),
                method => method.IsDefined(typeof(EntryPointAttribute), inherit: true)));
        if (methods.Count == 0) throw new ArgumentException($"{wrapped} has no method marked [EntryPoint].");
        return new ProxyType($"KernelsOf{wrapped.Name.Split('`')[0]}", [.. methods]);
    });

    internal KernelProxy Create(HybRunner runner, object? target)
    {
        var proxy = (KernelProxy)Activator.CreateInstance(type)!;
        proxy.Attach(runner, target, methods);
        return proxy;
    }

    void Define(TypeBuilder builder, ProxySignature signature)
    {
        MethodBuilder method =
            builder.DefineMethod(signature.Method.Name, MethodAttributes.Public | MethodAttributes.HideBySig);
        Type[] generics = signature.Method.IsGenericMethod ? DefineGenerics(method, signature.Method) : [];
        Type result = signature.Method.ReturnType is { IsPointer: true } or { IsFunctionPointer: true }
            ? typeof(nint)
            : Substitute(signature.Method.ReturnType, signature.Method, generics);
        method.SetReturnType(result == typeof(void) ? typeof(int) : result);
        method.SetParameters(Array.ConvertAll(signature.Types, type => Substitute(type, signature.Method, generics)));
        foreach (ParameterInfo parameter in signature.Method.GetParameters())
            DefineParameter(method, parameter, signature.Types[parameter.Position]);

        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldc_I4, signature.Slot);
        if (generics.Length > 0) EmitTypeArray(il, generics);
        string begin = generics.Length > 0 ? nameof(KernelProxy.BeginGeneric) : nameof(KernelProxy.Begin);
        il.Emit(OpCodes.Call, typeof(KernelProxy).GetMethod(begin, Declared)!);
        LaunchEmitter.Emit(new ProxyIlWriter(il), signature.Passings, result);
        if (result == typeof(void)) il.Emit(OpCodes.Ldc_I4_0);
        il.Emit(OpCodes.Ret);
    }

    static void DefineParameter(MethodBuilder method, ParameterInfo declared, Type type)
    {
        bool optional = TryGetDefault(declared, type, out object? value);
        ParameterAttributes attributes = type.IsByRef && declared.IsOut && !declared.IsIn
            ? ParameterAttributes.Out
            : ParameterAttributes.None;
        if (optional) attributes |= ParameterAttributes.Optional;
        ParameterBuilder parameter = method.DefineParameter(declared.Position + 1, attributes, declared.Name);
        if (optional && declared.HasDefaultValue) SetDefault(parameter, value);
        if (type.IsArray && declared.CustomAttributes.Any(IsParams))
            parameter.SetCustomAttribute(new(typeof(ParamArrayAttribute).GetConstructor([])!, []));
    }

    // The mark of a params span is newer than .NET 8.
    static bool IsParams(CustomAttributeData mark) =>
        mark.AttributeType.Name is nameof(ParamArrayAttribute) or "ParamCollectionAttribute";

    // Reflection gives the constant as it is stored, which may be in another type. Null is the zero of any type.
    static bool TryGetDefault(ParameterInfo declared, Type type, out object? value)
    {
        value = declared.HasDefaultValue ? declared.DefaultValue : null;
        if (!declared.IsOptional || type.IsByRef) return false;
        if (value is null) return true;
        Type plain = Nullable.GetUnderlyingType(type) ?? type;
        if (plain == typeof(nint) || plain == typeof(nuint))
        {
            // Metadata has no constants of these types, and the run-time binder would not convert an int.
            bool isZero = plain == type && value is 0 or 0u;
            value = null;
            return isZero;
        }
        if (plain.IsEnum) value = Enum.ToObject(plain, value);
        else if (plain.IsPrimitive) value = Convert.ChangeType(value, plain, null);
        return true;
    }

    static void SetDefault(ParameterBuilder parameter, object? value)
    {
        // Metadata has no constants for dates or decimals; C# uses attributes.
        if (value is DateTime date)
        {
            parameter.SetCustomAttribute(new(typeof(DateTimeConstantAttribute).GetConstructor([typeof(long)])!,
                [date.Ticks]));
            return;
        }
        if (value is not decimal number)
        {
            parameter.SetConstant(value);
            return;
        }
        int[] bits = decimal.GetBits(number);
        ConstructorInfo constructor = typeof(DecimalConstantAttribute).GetConstructor([typeof(byte), typeof(byte),
            typeof(int), typeof(int), typeof(int)])!;
        parameter.SetCustomAttribute(new CustomAttributeBuilder(constructor,
            [number.Scale, (byte)(bits[3] < 0 ? 1 : 0), bits[2], bits[1], bits[0]]));
    }

    Type[] DefineGenerics(MethodBuilder method, MethodInfo original)
    {
        Type[] declared = original.GetGenericArguments();
        GenericTypeParameterBuilder[] generics =
            method.DefineGenericParameters(Array.ConvertAll(declared, type => type.Name));
        for (int index = 0; index < declared.Length; index++)
        {
            generics[index].SetGenericParameterAttributes(declared[index].GenericParameterAttributes);
            // Base classes and interfaces go into the same table of constraints.
            generics[index].SetInterfaceConstraints(Array.ConvertAll(declared[index].GetGenericParameterConstraints(),
                type => Substitute(type, original, generics)));
        }
        return generics;
    }

    Type Substitute(Type type, MethodInfo original, Type[] generics)
    {
        if (type.IsGenericMethodParameter) return generics[type.GenericParameterPosition];
        if (type.IsGenericParameter) return original.DeclaringType!.GenericTypeArguments[type.GenericParameterPosition];
        Trust(type);
        if (!type.ContainsGenericParameters) return type;
        if (!type.HasElementType)
            return type.GetGenericTypeDefinition().MakeGenericType(Array.ConvertAll(type.GetGenericArguments(),
                argument => Substitute(argument, original, generics)));
        Type element = Substitute(type.GetElementType()!, original, generics);
        return type.IsByRef ? element.MakeByRefType() : type.IsPointer ? element.MakePointerType()
            : type.IsSZArray ? element.MakeArrayType() : element.MakeArrayType(type.GetArrayRank());
    }

    static void EmitTypeArray(ILGenerator il, Type[] types)
    {
        il.Emit(OpCodes.Ldc_I4, types.Length);
        il.Emit(OpCodes.Newarr, typeof(Type));
        for (int index = 0; index < types.Length; index++)
        {
            il.Emit(OpCodes.Dup);
            il.Emit(OpCodes.Ldc_I4, index);
            il.Emit(OpCodes.Ldtoken, types[index]);
            il.Emit(OpCodes.Call, typeof(Type).GetMethod(nameof(Type.GetTypeFromHandle))!);
            il.Emit(OpCodes.Stelem_Ref);
        }
    }

    // Lets the proxy name a type that is private or internal.
    void Trust(Type type)
    {
        foreach (Type argument in type.GenericTypeArguments) Trust(argument);
        if (type.IsVisible || !trusted.Add(type.Assembly)) return;
        ConstructorInfo constructor = typeof(IgnoresAccessChecksToAttribute).GetConstructor([typeof(string)])!;
        assembly.SetCustomAttribute(new CustomAttributeBuilder(constructor, [type.Assembly.GetName().Name]));
    }
}
