#!/usr/bin/env bash
# Kernel libraries reference each other across folders, and serve C and .NET programs.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

mkdir steps
echo 'public static class Steps { public static int One() => 1; }' >steps/Steps.cs
echo 'hybridizer_add_kernels(steps SOURCES Steps.cs FLAVORS OMP)' >steps/CMakeLists.txt
cat >Blur.cs <<'END'
public class Blur
{
    public static int Step() => Steps.One();
    [Hybridizer.Runtime.CUDAImports.EntryPoint] public static void Run(int[] values) => values[0] += 2 * Step();
}
END
c_main blur
project "add_subdirectory(steps)" "add_library(ours::steps ALIAS steps)" \
  "hybridizer_add_kernels(blur SOURCES Blur.cs REFERENCES ours::steps FLAVORS OMP)" \
  "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs REFERENCES blur FLAVORS OMP)" \
  "set_property(TARGET app PROPERTY RUNTIME_OUTPUT_DIRECTORY managed)" \
  "add_executable(native main.c)" "target_link_libraries(native PRIVATE blur)"
edit Program.cs '+= 1' '+= Blur.Step()'
edit Program.cs 'Console.' 'HybRunner.Cuda().Wrap(new Blur()).Run(values); Console.'

for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf build
  configure
  build --parallel 2
  prints "result 13" build/managed/app
  prints "result 12" build/native
  build_does_nothing

  edit steps/Steps.cs '=> 1' '=> 5'
  build --parallel 2
  prints "result 25" build/managed/app
  prints "result 20" build/native
  build_does_nothing
  edit steps/Steps.cs '=> 5' '=> 1'
done
