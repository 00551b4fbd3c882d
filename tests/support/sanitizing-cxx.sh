#!/bin/sh
# quick-cxx.sh with ASan and UBSan, which end the program at their first report. Run it through with-sanitizers.sh.
case " $* " in
*" -fopenmp "*) set -- "$@" -fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only ;;
esac
case " $* " in
*" -shared "*) set -- "$@" -shared-libsan "-Wl,-rpath,$(clang++ -print-runtime-dir)" ;;
esac
exec "$(dirname "$0")/quick-cxx.sh" "$@"
