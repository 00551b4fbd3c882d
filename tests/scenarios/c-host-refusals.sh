#!/usr/bin/env bash
# What only a .NET host can do is a build error that names the kernel and the cause.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cat >Kernels.cs <<'END'
using Hybridizer.Runtime.CUDAImports;
public struct Holder { public int[] Items; }
public class Needs
{
    static int counter;
    int field = 1;
    [EntryPoint] public void Instance(int[] a) => a[0] = field;
    [EntryPoint] public static void Object(Needs other) => other.field++;
    [EntryPoint] public static void Delegate(int[] a, Func<int> make) => a[0] = make();
    [EntryPoint] public static void Text(int[] a, string text) => a[0] = text.Length;
    [EntryPoint] public static void Jagged(int[][] rows) => rows[0][0] = 1;
    [EntryPoint] public static void Nested(Holder holder) => holder.Items[0] = 1;
    [EntryPoint] public static void Static(int[] a) => a[0] = counter++;
    [EntryPoint] public static void Print(int n) => Console.WriteLine(n);
    [EntryPoint] public static void Run(int[] a) => a[0]++;
    [Kernel] public static int One() => 1;
    public static Func<int> Make() => One;
}
END
c_main app
project "add_executable(app main.c)" "hybridizer_add_kernels(app SOURCES Kernels.cs FLAVORS OMP)"
configure
fails run_build
says "Needs.Instance: it is an instance method" "Needs.Object: its parameter 'other' takes an object (Needs)" \
  "Needs.Delegate: its parameter 'make' takes a delegate (System.Func<System.Int32>)" \
  "Needs.Text: its parameter 'text' takes a string" "Needs.Jagged: its parameter 'rows' takes a nested array" \
  "in the field Holder.Items" "Needs.Static: it uses the static field Needs.counter" \
  "Needs.Print: it writes to the console"
does_not_say Needs.Run
is_gone build/app_OMP.dll

# .NET programs may reference a library, so there only the call from C is wrong.
c_main needs
project "hybridizer_add_kernels(needs SOURCES Kernels.cs FLAVORS OMP)" "add_executable(app main.c)" \
  "target_link_libraries(app PRIVATE needs)"
build
prints "result 11" build/app
edit main.c needs_Run needs_Static
fails run_build
says "main.c:5" "C cannot launch the kernel Needs.Static: it uses the static field Needs.counter"
