#!/usr/bin/env bash
# A project that runs the tool with the old options, and g++ on the old file name, gets right results.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

build_old_project
says "Flavors: CUDA OMP"
is_gone bin/Debug/old_OMP.dll
prints "OMP is right" bin/Debug/old OMP libold_OMP.so
says "a kernel faulted at" "the kernel saw 43" NullReferenceException "cannot pass holder"

for refusal in "-std=c++14 -fopenmp:needs C++17" "-O2:needs OpenMP" "-Ofast -fopenmp:-ffast-math drops"; do
  read -ra flags <<<"${refusal%%:*}"
  fails g++ -E "${flags[@]}" generated-sources/hybridizer.all.omp.cpp -o preprocessed
  says "${refusal#*:}"
done

succeeds dotnet tool install Hybridizer --version 4.1.0 --tool-path tools
prints "Flavors: CUDA OMP" tools/hybridizer --display-license-details
succeeds tools/hybridizer --input bin/Debug/old.dll --flavor omp --out manual --line-info --config Release --opt 3 \
  --debug-output --trace-level 2 --inline-threshold 100 --fast-math -uha --use-function-pointers --license key
holds manual/hybridizer.all.omp.cpp "Program.cs"
holds manual/hybridizer.include/options.OMP.h HYB_FAST_MATH
fails tools/hybridizer --input bin/Debug/old.dll --flavors "CUDA;HIP"
says "the flavor 'HIP' is not supported"

succeeds tools/hybridizer --input bin/Debug/old.dll --out new --no-legacy-files
[[ $(echo new/*) == "new/old_CUDA.cu new/old_CUDA.manifest.c" ]] || fail "other files were written"

echo damaged >bin/Debug/old.dll
fails tools/hybridizer --input bin/Debug/old.dll --flavors "CUDA;OMP"
is_gone generated-sources/hybridizer.{all.omp.cpp,include,all.cuda.cu,wrappers.cu,generated.cpp}
