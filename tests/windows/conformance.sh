#!/usr/bin/env bash
# Usage: conformance.sh BUILD_FOLDER COMPILER FLAVORS SOURCE...
# Builds conformance cases with hyb.exe and Windows' C# compiler, and runs them on each of the flavors, which have commas
# between them.
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"
compiler=$1
flavors=${2//,/;}
shift 2

sources=Z:$tests/conformance/Harness.cs
cases=()
for source; do
  sources+=";Z:$tests/conformance/$source"
  name=$(basename "$source" .cs)
  grep -q "^public abstract class $name " "$tests/conformance/$source" || cases+=("$name")
done
write_plan cases.plan name=cases "sources=$sources" "flavors=$flavors" "source-flavors=$flavors" "cxx=$compiler" \
  no-warn=HYB0501
succeeds hyb --build-plan cases.plan
for flavor in ${flavors//;/ }; do
  feature=${flavor/512/512vl}
  [[ $flavor == OMP ]] || grep -qw "${feature,,}" /proc/cpuinfo || { echo "skipped: this processor lacks $flavor" && exit 77; }
  succeeds windows dotnet bin/cases.dll "$flavor" "${cases[@]}"
done
