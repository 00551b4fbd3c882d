#!/usr/bin/env bash
# The options for reports, warnings and tracing reach the transcoder, from keywords or else from variables.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program FLAVORS OMP
edit Program.cs 'int[] values)' '[System.Runtime.InteropServices.In] int[] values)'
edit Program.cs '// kernel' 'Parallel.For(0, 9, i => values[i] = (int)(float)(values[i] * 0.5f * 0.1));'
configure -DHYBRIDIZER_VERBOSE=ON -DHybridizerReportLoops=ON -DHybridizerHints=ON -DHybridizerCheckSharedMemory=ON \
  -DHybridizerTraceLevel=0 -DHybridizerTraceMask=0x5 -DHybridizerTraceBlock=0 -DHybridizerTraceIds=4-7
build
says "--report-loops --hints --check-shared-memory" "warning HYB0206" "note HYB0305" \
  "--kernel-trace-level 0 --kernel-trace-mask 0x5 --kernel-trace-block 0 --kernel-trace-ids 4-7"

program FLAVORS OMP REPORT_LOOPS OFF HINTS CHECK_SHARED_MEMORY OFF TRACE_LEVEL OFF TRACE_MASK 2 TRACE_BLOCK '$<1:3>' \
  TRACE_IDS OFF NO_WARN HYB0206 HYB0305 WARNINGS_AS_ERRORS
build
says "--kernel-trace-mask 2 --kernel-trace-block 3"
does_not_say --report-loops --check-shared-memory --kernel-trace-level --kernel-trace-ids "warning HYB" "note HYB0305" \
  "CMake Warning"

program FLAVORS OMP WARNINGS_AS_ERRORS
fails run_build
says "error HYB0206"
is_gone build/bin/app_OMP.dll

program FLAVORS OMP
configure -DHybridizerWarningsAsErrors=HYB0207
build
says "warning HYB0206"
configure -DHybridizerWarningsAsErrors=ON
fails run_build
says "error HYB0206"
configure -DHybridizerNoWarn=HYB9999
fails run_build
says "there is no diagnostic 'HYB9999'"
fails run_cmake -DHybridizerTraceLevel=4
says "'4' in TRACE_LEVEL is not OFF or a level from 0 to 3"
