#!/usr/bin/env bash
# Sources compile as in an SDK-style project; Debug and Release differ in their IL and never share files.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

export CMAKE_GENERATOR="Ninja Multi-Config"
languages=CXX
cat >Settings.cs <<'END'
using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

static partial class Settings
{
    [GeneratedRegex("^a+$")]
    private static partial Regex Letters();

    [ModuleInitializer]
    internal static unsafe void Print()
    {
        string? symbols = "symbols";
#if NET && NET8_0_OR_GREATER && NETCOREAPP3_1_OR_GREATER && TRACE && MINE
        symbols += " common";
#endif
#if DEBUG && CHATTY
        symbols += " debug " + nameof(Second);
#endif
        bool optimised = !typeof(Settings).Assembly.GetCustomAttribute<DebuggableAttribute>()!.IsJITOptimizerDisabled;
        Console.WriteLine($"{symbols}, optimised {optimised}, {sizeof(int*)}, {Letters().IsMatch("aa")}");
    }
}
END
echo "class First;" >First.cs
echo "class Second : First;" >Second.cs
program Settings.cs '"$<$<CONFIG:Debug>:First.cs;Second.cs>"' FLAVORS OMP DEFINES MINE '$<$<CONFIG:Debug>:CHATTY>'
configure
build --config Debug
does_not_say warning
build --config Release
prints "symbols common debug Second, optimised False, 8, True result 11" build/bin/Debug/app
prints "symbols common, optimised True, 8, True result 11" build/bin/Release/app
exists build/bin/{Debug,Release}/{app.pdb,app_OMP.dll}
build_does_nothing --config Debug
build_does_nothing --config Release
