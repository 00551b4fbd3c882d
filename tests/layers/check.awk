# Reads the table of layers, then the sources.
function complain(message) {
  print message
  has_failed = 1
}

function layer_of(path, row) {
  for (row = 1; row <= rows; row++)
    if (path ~ patterns[row]) return row
  return 0
}

# As the build's include folders do: below one of the file's own folders, or else below one that it is given.
function resolve(file, name, folder, given, i) {
  for (folder = file; sub(/\/[^\/]*$/, "", folder);)
    if ((folder "/" name) in is_source) return folder "/" name
  split("src src/device src/runtime/include src/transcoder src/hyb", given)
  for (i = 1; i in given; i++)
    if ((given[i] "/" name) in is_source) return given[i] "/" name
  return ""
}

BEGIN { for (i = 2; i < ARGC; i++) is_source[ARGV[i]] }

FILENAME == ARGV[1] {
  if (/^(#|$)/) next
  numbers[$1] = ++rows
  names[rows] = $1
  patterns[rows] = "^" $2 ($2 ~ /\/$/ ? "[^/]*$" : "$")
  may_use[rows, rows]
  for (i = 3; i <= NF; i++) {
    if (!($i in numbers)) complain("the layer " $1 " names " $i ", which is not above it")
    else for (row = 1; row < rows; row++) if ((numbers[$i], row) in may_use) may_use[rows, row]
  }
  next
}

FNR == 1 {
  layer = layer_of(FILENAME)
  if (!layer) complain(FILENAME " is in no layer")
  has_files[layer]
}

layer && /^ *# *include *["<]/ {
  split($0, parts, /["<>]/)
  header = resolve(FILENAME, parts[2])
  if (!header && /include *("|<hybridizer\/)/) complain(FILENAME ":" FNR ": there is no header " parts[2])
  if (header && !((layer, layer_of(header)) in may_use))
    complain(FILENAME ":" FNR ": " names[layer] " may not use " names[layer_of(header)] ": " header)
}

END {
  for (row = 1; row <= rows; row++)
    if (!(row in has_files)) complain("the layer " names[row] " has no files")
  exit has_failed
}
