#!/usr/bin/env bash
# Usage: cross-compile.sh NAME ARG...
# The Linux side of forward_compiler.c. It takes Windows' paths, and writes them in the depfile. With QUICK_CXX set it
# neither optimises nor inlines, and so takes a fraction of the time.
here=$(dirname "$0")
name=$1
shift
words=()
depfile=
for word; do
  if [[ $word =~ ^(-I)?([A-Za-z]:)([/\\].*) ]]; then
    drive=$(realpath "$WINEPREFIX/dosdevices/${BASH_REMATCH[2],}")
    word=${BASH_REMATCH[1]}${drive%/}${BASH_REMATCH[3]//\\//}
  fi
  [[ $word != NUL ]] || word=/dev/null
  [[ ${previous-} != -MF ]] || depfile=$word
  previous=$word
  words+=("$word")
done

gcc=x86_64-w64-mingw32-g++-posix
compiler=("$gcc")
if [[ $name == *clang* ]]; then
  # clang does not find Debian's MinGW by itself.
  own=$(dirname "$("$gcc" -print-libgcc-file-name)")
  compiler=(clang++ --target=x86_64-w64-mingw32 -Qunused-arguments -isystem "$own/include/c++"
    -isystem "$own/include/c++/x86_64-w64-mingw32" -idirafter "$own/include" -L "$own"
    -L "$here/../../../.tools/windows/Library/lib")
  words+=(-pthread)
  [[ $name != *clang-cl* ]] || compiler=(clang --driver-mode=cl -Wno-unknown-argument "${words[0]}" "${compiler[@]:1}")
elif [[ $name == *msvc* && -n $depfile ]]; then
  words+=(-include "$here/as_msvc.h")
fi
[[ -z ${QUICK_CXX-} ]] || words+=(-O0 -Dalways_inline=)
"${compiler[@]}" "${words[@]}" || exit
[[ -z $depfile ]] || sed -i -E 's#(^|[^\\]) /#\1 Z:/#g; s/$/\r/' "$depfile"
