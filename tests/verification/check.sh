#!/usr/bin/env bash
# Usage: check.sh FLAVOR PROGRAM   What HYBRIDIZER_VERIFY says of the scenes of Verified.cs.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
flavor=$1 program=$2
export HYBRIDIZER_FLAVOR=$flavor
enter "$flavor"
if [[ $flavor == AVX2 ]] && ! grep -qw avx2 /proc/cpuinfo; then
  echo "skipped: this processor has no AVX2"
  exit 77
fi

# verifies STATUS SCENE...
verifies() {
  local status=0
  HYBRIDIZER_VERIFY=1 "$program" "${@:2}" >output 2>log || status=$?
  ((status == $1)) || fail "the exit status of '${*:2}' is $status, not $1"
}
# The report names the line of Verified.cs that has this text.
blames() { says "Verified.cs($(grep -nF -- "$1" "$here/Verified.cs" | cut -d: -f1),"; }
# The program's results and output are those of its launches, once.
is_unchanged() { "$program" "$@" 2>&1 | diff -u - output; }

sound=(graph aliases residents rounding directed=2 index index=99 strided default-shape barrier unverifiable)
verifies 0 "${sound[@]}"
says "Index is not verified: KeepResident keeps values" "Poke is not verified: it turns an integer into a pointer"
if [[ $flavor == OMP ]]; then
  says "Reverse is not verified" "OMP, the other reference, is the flavor that ran it" \
    "agree with their reference: 12, that differ: 0, not verified: 3"
else
  says "agree with their reference: 13, that differ: 0, not verified: 2"
fi
is_unchanged "${sound[@]}"

planted=(graph=1 residents=1 rounding=1 index=9 strided=1 barrier=1)
verifies 1 "${planted[@]}"
says "this.Particles[2].Position.y is 3 from $flavor but 2 from .NET, 4194304 ulp apart" \
  "launch 2 of Verified.Increase on $flavor differs from .NET" "counts[1] is 3 from $flavor but 2 from .NET" \
  "values[2] is 1.5000001 from $flavor but 1.5 from .NET, 1 ulp apart" "3 values differ" "HYBRIDIZER_VERIFY_ULPS=3" \
  "$flavor threw System.IndexOutOfRangeException" ".NET returned" "owners[0] is 2 from $flavor but 1 from .NET"
blames "Particles[i].Position.y +="
blames "owners[i] +="
[[ $flavor == OMP ]] || says "Reverse on $flavor differs from OMP" "values[0] is 7 from $flavor but 8 from OMP"
is_unchanged "${planted[@]}"

verifies 1 graph=5 index=90
says "this.List.next.next.next.(99992 more).next.next.next.next.Value is 2" \
  "$flavor returned" ".NET threw System.IndexOutOfRangeException"
blames "last.Value +="

HYBRIDIZER_VERIFY_ULPS=3 verifies 0 rounding=1
HYBRIDIZER_VERIFY_ULPS=2 verifies 1 rounding=1
says "values[4] is"
# The rest does not depend on the flavor.
[[ $flavor == OMP ]] || exit 0

verifies 1 rounding=-1
says "values[2] is -0 from OMP but 0 from .NET"
HYBRIDIZER_VERIFY_TOLERANCE=1e-6 verifies 0 rounding=1 graph=2 threads
HYBRIDIZER_VERIFY_TOLERANCE=0,1 verifies 0 index
grep -qF "HYBRIDIZER_VERIFY_TOLERANCE is '0,1'" output || fail "a bad tolerance was taken"

while IFS='|' read -r number message line; do
  verifies 1 "graph=$number"
  says "$message"
  blames "$line"
done <<'END'
2|this.Particles[3].Samples[2] is 1.000000000000001 from OMP but 1 from .NET, 5 ulp|Samples[2] +=
3|this.Cells[1, 2] is 2 from OMP but 1|Cells[1, 2] +=
4|this.Chosen is what was this.List from OMP but what was this.List.next from .NET|Chosen =
6|Verified.total is 2 from OMP but 1|total +=
7|Verified.Table[1] is 22 from OMP but 21|Table[1] +=
END
