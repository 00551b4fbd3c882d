#!/usr/bin/env bash
# What only a .NET host can do is a build error that names the kernel and the cause.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cat >Kernels.cs <<'END'
using Hybridizer.Runtime.CUDAImports;
public struct Holder { public int[] Items; }
public class Needs
{
    [ThreadStatic] static int counter;
    int field = 1;
    [EntryPoint] public void Instance(int[] a) => a[0] = field;
    [EntryPoint] public static void Object(Needs other) => other.field++;
    [EntryPoint] public static void Delegate(int[] a, Func<int> make) => a[0] = make();
    [EntryPoint] public static void Text(int[] a, string text) => a[0] = text.Length;
    [EntryPoint] public static void Jagged(int[][] rows) => rows[0][0] = 1;
    [EntryPoint] public static void Nested(Holder holder) => holder.Items[0] = 1;
    [EntryPoint] public static void Static(int[] a) => a[0] = counter++;
    [EntryPoint] public static int[] Result() => [1];
    [EntryPoint] public static int File() => FromFile.Value;
    [EntryPoint] public static int Clock() => FromClock.Value;
    [EntryPoint] public static int Dice() => Unseeded.Value.Next();
    [EntryPoint] public static int Print() => Prints.Value;
    [EntryPoint] public static int Throw() => Throws.Value;
    [EntryPoint] public static int Order() => Setting.Size++ + Sized.Value.Length;
    [EntryPoint] public static int Register() => Registry.All.Count + Member.Value;
    [EntryPoint] public static int Resident() => OnDevice.Value[0];
    [EntryPoint] public static int Hang() => Hangs.Value;
    [EntryPoint] public static void Run(int[] a) => a[0]++;
    [Kernel] public static int One() => 1;
    public static Func<int> Make() => One;
}
class FromFile { public static int Value = Read(); static int Read() { File.WriteAllText("ran", ""); return 1; } }
class FromClock { public static int Value = new[] { 1 }.Sum(x => DateTime.Now.Day); }
class Unseeded { public static Random Value = new(); }
class Prints { public static int Value; static Prints() => Console.WriteLine(); }
class Throws { public static int Value = int.Parse("x"); }
class Setting { public static int Size = 1; }
class Sized { public static int[] Value = new int[Setting.Size]; }
class Registry { public static readonly List<int> All = []; }
class Member { public static int Value; static Member() => Registry.All.Add(1); }
class OnDevice { public static readonly IntResidentArray Value = new(1); }
class Hangs { public static int Value; static Hangs() => Thread.Sleep(-1); }
END
c_main app
project "add_executable(app main.c)" "hybridizer_add_kernels(app SOURCES Kernels.cs FLAVORS OMP)"
configure
export HYBRIDIZER_INITIALISER_SECONDS=2
fails run_build
says "Needs.Instance: it is an instance method" "Needs.Object: its parameter 'other' takes an object (Needs)" \
  "Needs.Delegate: its parameter 'make' takes a delegate (System.Func<System.Int32>)" \
  "Needs.Text: its parameter 'text' takes a string" "Needs.Jagged: its parameter 'rows' takes a nested array" \
  "in the field Holder.Items" "Needs.Static: it uses Needs.counter, which is [ThreadStatic]" \
  "Needs.Result: it returns" "only a .NET host has resident arrays"
at() { echo "at $work/Kernels.cs($(grep -n "^class $1 " Kernels.cs | cut -d: -f1),"; }
says "FromFile, which depends on a file or the network, by System.IO.File.WriteAllText $(at FromFile)" \
  "depends on the clock, by System.DateTime.get_Now $(at FromClock)" \
  "should differ at each run, by System.Random..ctor $(at Unseeded)" "System.Console.WriteLine $(at Prints)" \
  "throws System.FormatException $(at Throws)" "uses Setting.Size $(at Sized)" "changes Registry.All $(at Member)" \
  "has not ended after 2 s, $(at Hangs)"
does_not_say Needs.Run
is_gone build/app_OMP.dll $generated/ran
edit Kernels.cs 'Thread.Sleep(-1)' 'Value = 1'

# .NET programs may reference a library, so there only the call from C is wrong.
c_main needs
project "hybridizer_add_kernels(needs SOURCES Kernels.cs FLAVORS OMP)" "add_executable(app main.c)" \
  "target_link_libraries(app PRIVATE needs)"
build
prints "result 11" build/app
edit main.c needs_Run needs_Static
fails run_build
says "main.c:5" "C cannot launch the kernel Needs.Static: it uses Needs.counter"
