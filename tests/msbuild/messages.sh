#!/usr/bin/env bash
# The transcoder's notes show under both of MSBuild's loggers, and the C++ compiler's errors are MSBuild's.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

enter_app app
edit Program.cs 'int[] values)' 'float[] values)'
edit Program.cs 'int[] values =' 'float[] values ='
edit Program.cs 'values[0] += 1;' 'Parallel.For(0, values.Length, i => values[i] = (float)(values[i] * 0.1));'
build -p:HybridizerHints=true -warnaserror
says "Program.cs(9," "note HYB0305" "0 Warning(s)"

MSBUILDTERMINALLOGGER=on build -p:HybridizerHints=true -p:HybridizerChecks=false
says "Program.cs(9," "note HYB0305"

edit Program.cs '0.1' 'Absent()'
edit Program.cs 'static void Main' '[IntrinsicFunction("absent")] static float Absent() => 0; static void Main'
fails run_build -consoleLoggerParameters:ErrorsOnly
grep -qE '/Program\.cs[(:]9[,:].*error.*absent' "$log" || fail "no MSBuild error at the C# line"
