#!/usr/bin/env bash
# A PDB inside the assembly gives the same lines and names as one beside it, and a damaged one costs only those.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/support.sh"
enter embedded-pdb

cat >App.cs <<'END'
static class App
{
    [EntryPoint]
    static void Run(int[] a)
    {
        int first = a[0];
        a[1] = first + a[first];
    }
}
END
compile App App.cs
transcode 0 --dll-fullpaths App.dll --generate-line-info
cp out/App_CUDA.cu wanted.cu
grep -q '^#line 6 ".*App.cs"' wanted.cu || fail "the code has no lines"

# The PDB of the first build stays beside it.
compile App App.cs -debug:embedded
transcode 0 --dll-fullpaths App.dll --generate-line-info
[[ ! -s log ]] || fail "the transcoder said something"
cmp wanted.cu out/App_CUDA.cu || fail "the code differs"

mkdir bad
start=$(grep -abo MPDB App.dll | cut -d: -f1)
# The debug directory's entry has the versions 0x100 and 0x100 and the type 17, and then size, address and offset.
entry=$(LC_ALL=C grep -aboP '\x00\x01\x00\x01\x11\x00\x00\x00' App.dll | cut -d: -f1)

# overwrite OFFSET BYTES
overwrite() { printf '%b' "$2" | dd of=bad/App.dll bs=1 seek="$1" conv=notrunc status=none; }

is_damaged() {
  cp App.dll bad
  overwrite "$@"
  transcode 0 --dll-fullpaths bad/App.dll
  says 'bad/App.dll: warning HYB0004: its embedded PDB is damaged'
}

is_damaged "$start" XPDB
is_damaged $((start + 4)) '\x00\x00\x00\x00'
is_damaged $((start + 4)) '\x10\x00\x00\x00'
is_damaged $((start + 4)) '\x00\x00\x01\x00'
is_damaged $((start + 4)) '\xFF\xFF\xFF\xFF'
is_damaged $((start + 8)) '\xFF\xFF\xFF\xFF'
is_damaged $((entry + 8)) '\x20\x00\x00\x00'
is_damaged $((entry + 8)) '\xFF\xFF\xFF\x7F'
is_damaged $((entry + 16)) '\xFF\xFF\xFF\x7F'

# 4 MiB of compressed data could hold that much.
cp App.dll bad
truncate -s 5M bad/App.dll
overwrite $((entry + 8)) '\x00\x00\x40\x00'
overwrite $((start + 4)) '\x01\x00\x00\x80'
transcode 1 --dll-fullpaths bad/App.dll
says 'bad/App.dll: error HYB0006: its embedded PDB is larger than 2 GiB'
