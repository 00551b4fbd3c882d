#!/usr/bin/env bash
# Usage: check-native.sh PATH...
# Fails if a program or library there needs more than a machine that runs .NET has: on Linux, glibc 2.28 and the C++
# library of that time; on Windows, the system's DLLs and those in the file's own folder.
set -euo pipefail
export LC_ALL=C
declare -A newest=([GLIBC]=2.28 [GLIBCXX]=3.4.25 [CXXABI]=1.3.11 [GCC]=7.0.0)
status=0
checked=0

refuse() {
  echo "${0##*/}: $1 needs $2" >&2
  status=1
}

check_elf() {
  local name limit
  for name in $(objdump -p "$1" | awk '$1 ~ /^(NEEDED|RPATH|RUNPATH)$/ { print $2 }'); do
    [[ $name =~ ^(lib(c|m|mvec|dl|pthread|rt|stdc\+\+|gcc_s)|ld-linux-x86-64)\.so\.[0-9]$ ]] || refuse "$1" "$name"
  done
  for name in $(objdump -p "$1" | sed -n '/^Version References/,$p' | awk '/^ +0x/ { print $4 }'); do
    limit=${newest[${name%%_*}]-}
    printf '%s\n' "${name#*_}" "$limit" | sort --version-sort --check=quiet || refuse "$1" "$name"
  done
}

check_pe() {
  local name
  for name in $(objdump -p "$1" | sed -n 's/^\tDLL Name: //p'); do
    [[ ${name,,} =~ ^(api-ms-win-crt-.*|kernel32|advapi32|shell32|mscoree)\.dll$ ||
      -n $(find "$(dirname "$1")" -maxdepth 1 -iname "$name") ]] || refuse "$1" "$name"
  done
}

while IFS= read -r -d '' file; do
  case $(od -An -N4 -tx1 "$file") in
  ' 7f 45 4c 46') check_elf "$file" ;;
  ' 4d 5a'*) check_pe "$file" ;;
  *) continue ;;
  esac
  checked=$((checked + 1))
done < <(find "$@" -type f -not -name '*.h' -print0)
((checked > 0)) || refuse "$*" "a native file to check"
exit "$status"
