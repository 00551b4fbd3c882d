#!/usr/bin/env bash
# C and C++ pass every kind of argument, under strict warnings, and a fault names its C# line.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp "$repository"/tests/host/{Kernels.cs,calls.c,spans.cpp} .
cp calls.c calls.cpp
languages="C CXX" project "add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)" \
  "set(CMAKE_C_STANDARD 99)" "set(CMAKE_CXX_STANDARD 11)" \
  "hybridizer_add_kernels(calls SOURCES Kernels.cs FLAVORS OMP)" \
  "add_executable(from_c calls.c)" "add_executable(from_cpp calls.cpp)" \
  "add_executable(spans spans.cpp)" "target_link_libraries(spans calls)" \
  "target_link_libraries(from_c calls)" "target_link_libraries(from_cpp calls)"
configure
build
prints DONE build/from_c OMP
prints DONE build/from_cpp OMP
says "$work/Kernels.cs($(grep -n 'values\[index\] = 1' Kernels.cs | cut -d: -f1),"
prints DONE build/spans
headers=build/hybridizer-generated/calls/headers
succeeds clang++ -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I $headers spans.cpp

succeeds cat $headers/calls_kernels.h
says "/* The mean of points, as a Point: * / / * é < ?? / * and \\ * * points: At least one. * result: Never null. */" \
  "/* In metres. */ float Y;" "/* A colour. */ typedef int8_t calls_Tint;" "/* The one that moves. */ calls_Tint_Green = 1"

# A compiler that lays the structs out in another way is stopped.
fails cc -fsyntax-only -fpack-struct -I $headers calls.c
says "the layout differs from that of the C# struct"
