# Reads C as clang-format lays it out.

# The line without its comments and literals. Call it once for each line, since a comment may go on.
function code_of(line, code, token, end) {
  for (code = "";;) {
    if (is_in_comment) {
      if (!(end = index(line, "*/"))) return code
      line = substr(line, end + 2)
      is_in_comment = 0
    }
    if (!match(line, /\/\*|\/\/|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/)) return code line
    token = substr(line, RSTART, 2)
    code = code substr(line, 1, RSTART - 1)
    if (token == "//") return code
    is_in_comment = token == "/*"
    line = substr(line, RSTART + RLENGTH)
  }
}

# The function or variable that the line declares or defines at file scope, or "".
function declared_name(code) {
  if (code !~ /^[A-Za-z_]/ || code ~ /^(typedef|enum|_Static_assert)/) return ""
  gsub(/__attribute__\(\(.*\)\) |_Atomic\([^)]*\)/, "", code)
  if (!match(code, /[ *][a-z_][a-z_0-9]*(\(|\[| =|;)/)) return ""
  code = substr(code, RSTART + 1)
  sub(/[^a-z_0-9].*/, "", code)
  return code
}
