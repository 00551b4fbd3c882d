using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

// Finds the launcher of an inline kernel. C# makes a new delegate for most calls, and asking one for its method takes
// longer than a small launch and allocates. So a method is recognised by the addresses in the delegate, and by the class
// of its target, since the instances of a generic class share code.
public sealed partial class HybRunner
{
    sealed record InlineLauncher(nint Code, nint StaticCode, Type? Owner, Delegate Driver, Delegate Launcher,
        InlineLauncher? Next);

    const int InlineBuckets = 61;

    InlineLauncher?[]? inlineLaunchers;

    /// <summary>
    /// What <c>Bind</c> would give for the driver, if it were an entry point that takes only this lambda.
    /// </summary>
    /// <param name="driver">One of <see cref="InlineKernels.Drivers"/>, as a method group, which C# caches.</param>
    /// <param name="body">The user's delegate.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal TLauncher FindLauncher<TLauncher>(TLauncher driver, Delegate body) where TLauncher : Delegate =>
        Unsafe.As<TLauncher>(FindInline(driver, body));

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    Delegate FindInline(Delegate driver, Delegate body)
    {
        ArgumentNullException.ThrowIfNull(body);
        (nint code, nint staticCode, Type? owner) = (CodeOf(body), StaticCodeOf(body), body.Target?.GetType());
        ref InlineLauncher? bucket =
            ref (inlineLaunchers ??= new InlineLauncher?[InlineBuckets])[(uint)(code ^ staticCode) % InlineBuckets];
        for (InlineLauncher? known = bucket; known is not null; known = known.Next)
        {
            if (known.Code == code && known.StaticCode == staticCode && known.Owner == owner
                && ReferenceEquals(known.Driver, driver)) return known.Launcher;
        }
        Delegate launcher = BoundKernel.CreateInline(this, driver, body);
        // All delegates that call another have one address. A race only loses an entry, which is then made again.
        if (body.Target is not Delegate)
            Volatile.Write(ref bucket, new InlineLauncher(code, staticCode, owner, driver, launcher, bucket));
        return launcher;
    }

    static EntryPointNotFoundException UnseenDelegate(Satellite satellite, KernelMethod method) => new(
        $"{satellite.Path} has no kernel {method}: its build did not see this delegate reach {method.Driver!.Name}. " +
        "Write the lambda in the call, or keep it in variables, fields and collections of its own type; the build " +
        "cannot follow it through object, Delegate, += or reflection, nor into a generic instance that only " +
        $"reflection makes. {method.Code.Module.Name} must be built with the {satellite.Flavor} flavor. " +
        $"{PackageAdvice.Text}.");

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_methodPtr")]
    static extern ref nint CodeOf(Delegate value);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_methodPtrAux")]
    static extern ref nint StaticCodeOf(Delegate value);
}
