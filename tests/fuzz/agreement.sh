#!/usr/bin/env bash
# Usage: agreement.sh DESCRIBE_FILES FOLDER...   Our readers and .NET's describe every assembly in the folders alike.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
enter agreement

compile Oracle "$here/Oracle.cs" -target:exe
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}\n' \
  "${TEST_FRAMEWORK##*/}" >Oracle.runtimeconfig.json
files=(Oracle.dll)
for folder in "${@:2}"; do files+=("$folder"/*.dll); done

"$1" "${files[@]}" >ours.txt
"$DOTNET_ROOT/dotnet" Oracle.dll "${files[@]}" >theirs.txt
cmp ours.txt theirs.txt || fail "$(diff -a -U 0 -F '\.dll$' ours.txt theirs.txt | head -20)"
points=$(grep -ac '\.cs(' ours.txt)
echo "${#files[@]} assemblies agree in $(wc -l <ours.txt) lines, with $points sequence points"
rm ours.txt theirs.txt
