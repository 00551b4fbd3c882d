#!/usr/bin/env bash
# Satellites go when their target moves, is renamed or is removed. Other files stay, whatever their names.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program FLAVORS OMP
configure
build
cp build/bin/app_OMP.dll build/bin/backup_OMP.dll
echo mine | tee build/bin/app_CUDA.dll build/bin/notes_OMP.dll >build/bin/notes.txt

project 'hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs FLAVORS OMP)' \
  "set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY \"$work/else \$<1:where>\")"
build
is_gone build/bin/app_OMP.dll
prints "result 11" "else where/app"

project 'hybridizer_add_kernels(renamed EXECUTABLE SOURCES Program.cs FLAVORS OMP)'
build
is_gone "else where/app_OMP.dll" "$generated"
prints "result 11" build/bin/renamed

mv build/bin/renamed_OMP.dll saved.dll
echo mine >build/bin/renamed_OMP.dll
fails run_build
says "renamed_OMP.dll' is not a Hybridizer satellite"
holds build/bin/renamed_OMP.dll mine
mv saved.dll build/bin/renamed_OMP.dll

cp CMakeLists.txt renamed.cmake
project
build
is_gone build/bin/renamed_OMP.dll

cp renamed.cmake CMakeLists.txt
build
exists build/bin/renamed_OMP.dll
head -n 2 renamed.cmake >CMakeLists.txt
build
is_gone build/bin/renamed_OMP.dll
lacks build/CMakeCache.txt hybridizer-withdrawal
exists build/bin/{backup_OMP.dll,app_CUDA.dll,notes_OMP.dll,notes.txt}
