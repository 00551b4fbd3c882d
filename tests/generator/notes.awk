# Usage: awk -f notes.awk Kernels.cs build.log
# Prints each kind of note once for each kernel that got it. Names and numbers do not count towards the kind.
NR == FNR {
  if (/^(public static void|sealed partial class) /) kernel++
  kernel_at[FNR] = kernel
  next
}
match($0, /Kernels\.cs\([0-9]+,[0-9]+\): note /) {
  line = substr($0, RSTART + length("Kernels.cs(")) + 0
  kind = substr($0, RSTART + RLENGTH)
  gsub(/'[^' ]*'((,| and) '[^' ]*')*/, "X", kind)
  gsub(/ [0-9]+/, " N", kind)
  gsub(/N checks/, "N check", kind)
  sub(/ (at|in) [^ ]*\.cs\(.*/, "", kind)
  if (!seen[kernel_at[line], kind]++) print kind
}
