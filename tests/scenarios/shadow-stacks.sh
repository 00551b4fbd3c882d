#!/usr/bin/env bash
# A compiler that marks all code as safe for shadow stacks, as Ubuntu's and Fedora's do, must not mark a satellite's.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

[[ $(uname -m) == x86_64 ]] || skip "this is about x86-64's shadow stacks"
printf '#!/bin/sh\nexec c++ -fcf-protection=full "$@"\n' >hardened
chmod +x hardened
echo 'int f() { return 0; }' | ./hardened -x c++ -c - -o ordinary.o
prints SHSTK readelf --notes ordinary.o

program FLAVORS OMP
configure "-DHYBRIDIZER_CXX=$work/hardened"
build
succeeds readelf --notes "$generated/app_OMP.o" build/bin/app_OMP.dll
does_not_say SHSTK
