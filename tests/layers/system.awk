# Holds C sources to ISO C. Reads the names that the C library has only beyond it, then the sources.
function complain(message) {
  print FILENAME ":" FNR ": " message
  has_failed = 1
}

function add_words(text, set, words, i) {
  for (i = split(text, words); i > 0; i--) set[words[i]]
}

BEGIN {
  add_words(iso_headers, is_allowed)
  # Libraries and compilers have these on every system.
  add_words("expat.h pcre2.h zlib.h nvtx3/nvToolsExt.h immintrin.h", is_allowed)
  # These are ISO C, but Windows lacks them or does not take UTF-8 in them.
  add_words("aligned_alloc fopen freopen getenv remove rename system tmpfile tmpnam", is_system_call)
}

FILENAME == ARGV[1] {
  is_system_call[$1]
  next
}

/^ *# *include *</ {
  split($0, parts, /[<>]/)
  if (!(parts[2] in is_allowed) && parts[2] !~ /^hybridizer\//) complain("<" parts[2] "> belongs in src/system/")
}

{
  code = code_of($0)
  # Users' compilers read these two headers, without the layer.
  if (FILENAME ~ /\/(host\/host|hybridizer\/runtime)\.h$/) sub(/_WIN32/, "", code)
  if (code ~ /(_[A-Z]+_SOURCE|_WIN32|__linux__|__unix__)/) complain("what depends on the system belongs in src/system/")
  gsub(/(\.|->)[A-Za-z_0-9]+/, "", code)
  while (match(code, /[A-Za-z_][A-Za-z_0-9]*\(/)) {
    name = substr(code, RSTART, RLENGTH - 1)
    code = substr(code, RSTART + RLENGTH)
    if (name in is_system_call) complain(name " belongs in src/system/")
  }
}

END { exit has_failed }
