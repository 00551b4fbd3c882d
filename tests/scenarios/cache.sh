#!/usr/bin/env bash
# Going back to what was built before runs no compiler, unless anything that went into it has changed since.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

# A stand-in for a compiler that counts its compilations, and runs the script `meanwhile` at the end of one.
wrap() {
  cat >"$1" <<END
#!/usr/bin/env bash
"$2" "\$@" || exit
[[ " \$* " == *" -MD "* ]] || exit 0
echo >>"$work/compilations"
if [[ -f "$work/meanwhile" ]]; then cd "$work" && bash meanwhile && rm meanwhile; fi
END
  chmod +x "$1"
}

# compiles COUNT RESULT [OPTION...]
compiles() {
  : >compilations
  configure "${@:3}"
  build
  (($(wc -l <compilations) == $1)) || fail "$(wc -l <compilations) compilations, not $1"
  prints "result $2" build/bin/app
}

mkdir kernels
cp "$support/Program.cs" kernels
edit kernels/Program.cs 'class Program' '[IntrinsicInclude("step.h")] class Program'
edit kernels/Program.cs 'static void Main' '[IntrinsicFunction("step")] static int Step() => 0; static void Main'
edit kernels/Program.cs '+= 1' '+= Step()'
echo 'HYB_FUNCTION int step() { return 1; }' >kernels/step.h
# shellcheck disable=SC2016 # these are CMake's variables
project 'hybridizer_add_kernels(app EXECUTABLE SOURCES kernels/Program.cs FLAVORS ${flavors} CHECKS ${checks}' \
  'CUDA_ARCHITECTURES 90-real)'
wrap cxx "$(command -v c++)"
count=1 flavors=OMP
if has_nvcc; then
  wrap nvcc "$SCENARIO_NVCC"
  count=2 flavors="CUDA;OMP" SCENARIO_NVCC=$work/nvcc
fi

compiles $count 11 "-DHYBRIDIZER_CXX=$work/cxx" "-Dflavors=$flavors" -Dchecks=ON
mkdir first
cp build/bin/app_*.dll first
compiles $count 11 -Dchecks=OFF
compiles 0 11 -Dchecks=ON
for satellite in first/*; do succeeds cmp "$satellite" "build/bin/${satellite##*/}"; done
build_does_nothing

# A header of the same size and time, but another content.
touch -r kernels/step.h old-time
edit kernels/step.h 1 2
touch -r old-time kernels/step.h
compiles 1 12 -Dflavors=OMP -Dchecks=OFF
edit kernels/step.h 2 1
compiles 0 11

# A new header hides the old one.
echo 'HYB_FUNCTION int step() { return 3; }' >step.h
compiles 1 13 -Dchecks=ON

# Another compiler.
echo "# updated" >>cxx
compiles 1 13

# A header that is saved while the compiler runs.
edit step.h 3 4
echo "sed -i s/4/5/ step.h" >meanwhile
compiles 1 14
compiles 1 15

# A damaged entry, and more entries than are kept.
for entry in "$generated"/cache/*; do truncate --size -1 "$entry"; done
for ((i = 0; i < 40; i++)); do touch -d 2001-01-01 "$generated/cache/old$i"; done
touch step.h
compiles 1 15
entries=("$generated"/cache/*)
((${#entries[@]} == 32)) || fail "the cache has ${#entries[@]} entries"
touch step.h
compiles 0 15
