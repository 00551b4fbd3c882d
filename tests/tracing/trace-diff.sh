#!/usr/bin/env bash
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
enter trace-diff

# compares STATUS ARGUMENT...
compares() {
  local status=0
  "$TEST_HYB" trace-diff "${@:2}" >log 2>&1 || status=$?
  ((status == $1)) || fail "the exit status of '${*:2}' is $status, not $1"
}

cat >a <<'END'
[trace 10] Step.cs(7): x = 0.5, n = 1000000
[trace -3] Step.cs(7): x = NaN, n = 2
[trace 2] Step.cs(7): x =  9.9999995E-08, n = 3
[trace 2] Step.cs(9): é 1.5000001
[trace 5000000000] Step.cs(9):
END

# Threads in another order, among other output, as a log or Windows saves it.
printf '\xEF\xBB\xBF' >b
sort -s -k2,2 a | sed 's/$/\r/; 2s/^/progress [trace]...[trace /; 3s/^/\x00\n12: /; 4i done' >>b
compares 0 a b
says "the traces agree (lines: 5, threads: 4)"
compares 0 <(cat a) <(tr '\n' '\r' <a)
compares 0 a <(sed 's/.*/\x1B[1;32m&\x1B[0m/' a)
iconv -f UTF-8 -t UTF-16 a >b
compares 2 a b
says "b is UTF-16"

sed 's/0\.5,/0.50000006,/; s/1\.5000001/1.5/; s/ 9.9999995E-08/1E-07/' a >b
compares 1 a b --filter 'é'
diff -u - log <<'END'
Step.cs(9): thread 2 diverges, at its line 1
  a:4: Step.cs(9): é 1.5000001
  b:4: Step.cs(9): é 1.5
threads that diverge: 1 of 1
END
compares 1 a b --tolerance 1e-9
says "Step.cs(9): thread 2 diverges, at its line 2" "both: Step.cs(7): x =" "2 of 4"
compares 0 --tolerance=1e-7 a b
compares 0 a b '--filter=^\[trace (?!2\]|10\])'

# No tolerance covers a whole number, a NaN, another place or a missing line.
for change in s/1000000/1000001/ s/NaN/1.0/ 's/(9): é/(8): é/' 2d 4d; do
  sed "$change" a >b
  compares 1 a b --tolerance 0.5
  compares 1 b a --tolerance 0.5
done
says "b: the thread has no more lines"
echo "hybridizer: Step.Run wrote more than a launch can hold; some output is lost" >>b
compares 1 a b
says "b lacks lines"

refuses() {
  compares 2 "${@:2}"
  says "$1"
}
echo hello >b
refuses "was the program built with a trace level?" a b
refuses "cannot read c: No such file" a c
refuses "cannot read .: Is a directory" a .
refuses "needs two files" a
refuses "'--filter' is unexpected or lacks its value" a a --filter
refuses "the tolerance '0,1' is not a number" a a --tolerance 0,1
refuses "missing closing parenthesis" a a --filter '('
refuses "matches no line" a a --filter nowhere

seq 300000 | sed 's/.*/[trace &] Big.cs(1): &/' >a
tac a | sed '/ 70000$/s/$/0/' >b
compares 1 a b
says "thread 70000 diverges" "b:230001:" "1 of 300000"
