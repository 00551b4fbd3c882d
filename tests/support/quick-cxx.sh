#!/bin/sh
# A C++ compiler for satellites that neither optimises nor inlines, and so takes a fraction of the time.
exec clang++ "$@" -O0 -Dalways_inline=
