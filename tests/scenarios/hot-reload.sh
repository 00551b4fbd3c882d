#!/usr/bin/env bash
# After an edit by Hot Reload, the launches that reach it are refused as stale, and all others give .NET's results.
# shellcheck source=support/changes.sh
source "$(dirname "$0")/support/changes.sh"

build_changing_program -DCMAKE_BUILD_TYPE=Debug
compile_tool Editor "$roslyn"/Microsoft.CodeAnalysis{,.CSharp}.dll
export DOTNET_MODIFIABLE_ASSEMBLIES=debug
prints "stale: []" build/bin/app

circle='class Circle : Shape { public override int Area() => 3; }'
# Each row has the launches that become stale, what their message names, and the edits.
rows=(
  'Add Dynamic|Kernels.Add (lambda)|107'
  'Idle|Kernels.Idle (lambda)|Scale++;'
  'Helped|Kernels.Helper, which has changed|115'
  'Helped|Kernels.Helper, which has changed|Console.Write("");'
  'Made|new Shape|102'
  'Measured|Square.Area|103'
  'Branched|Kernels.Local|114'
  'Explicit|Rule.IRule.Apply|101'
  'ByReference|Kernels.Over|110'
  'Generic|Kernels.Over|111'
  'OfT|Box.Put|104'
  'Mapped|Kernels.Offset|118'
  'Kept|(lambda)|120'
  'Summed|Kernels.Summed (lambda)|121'
  'Summed|Numbers.At|123'
  'Primitive|Kernels.Fold (lambda)|119'
  'First|Kernels.Pick (lambda)|125'
  'Recorded|Kernels.Resident|112'
  'Mapped|was added|if (Scale > 0) return x => -x;'
  'Added|Kernels.Added was added|[EntryPoint] public static void Added(int[] a) => a[0] = 1;'
  "Measured|the class Circle was added|$circle|if (Scale > 0) return new Circle();"
  '||116|117'
)
for index in "${!rows[@]}"; do
  IFS='|' read -ra row <<<"${rows[index]}"
  edited Kernels.cs "edit-$index" "${row[@]:2}"
done
printf '%s\n' "$pack"/*.dll >framework
cat framework - >references <<<$'Library.dll\nbuild/bin/Hybridizer.Runtime.CUDAImports.dll'
succeeds "$dotnet" tools/Editor.dll build/bin/app.dll Kernels.cs references edit-*

for index in "${!rows[@]}"; do
  IFS='|' read -ra row <<<"${rows[index]}"
  prints "stale: [${row[0]}]" build/bin/app --bound "edit-$index"
  [[ -z ${row[0]} ]] || says "${row[1]}" "build and start the program again"
  # The same, where the edit comes before the satellite is loaded.
  prints "stale: [${row[0]}]" build/bin/app "edit-$index"
done

prints "stale: []" build/bin/app --bound edit-0 edit-0.undo
prints "stale: []" build/bin/app --bound edit-6 edit-6.undo

edited Library.cs used 11
edited Library.cs unused 12
succeeds "$dotnet" tools/Editor.dll build/bin/Library.dll Library.cs framework used unused
prints "stale: [Stepped]" build/bin/app --bound used
says "Library.Add"
prints "stale: []" build/bin/app --bound unused
