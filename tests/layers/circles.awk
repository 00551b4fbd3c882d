# Finds files of one folder that depend on each other. X.c and X.h count as one module, which depends on the modules
# whose headers it includes and whose functions and variables it names. Reads circles.txt, then the sources.
function module_of(path) {
  sub(/\.[a-z]+$/, "", path)
  return path
}

function folder_of(path) {
  sub(/\/[^\/]*$/, "", path)
  return path
}

function depend(user, used, reason) {
  if (user != used && folder_of(user) == folder_of(used) && !((user, used) in reasons)) {
    reasons[user, used] = reason
    successors[user, ++successor_counts[user]] = used
  }
}

# Depth first. An edge to a module that is still on the path closes a circle.
function visit(module, depth, i, next_module) {
  path[depth] = module
  depths[module] = depth
  for (i = 1; i <= successor_counts[module]; i++) {
    next_module = successors[module, i]
    if (!(next_module in depths)) visit(next_module, depth + 1)
    else if (depths[next_module] > 0) report(depths[next_module], depth)
  }
  depths[module] = 0
}

function report(first, last, folder, i, to) {
  folder = folder_of(path[first])
  has_circle[folder]
  if (folder in is_known) return
  has_failed = 1
  print "a circle in " folder ":"
  for (i = first; i <= last; i++) {
    to = path[i < last ? i + 1 : first]
    print "  " reasons[path[i], to]
  }
}

FILENAME == ARGV[1] {
  if (!/^(#|$)/) is_known[$1]
  next
}

FNR == 1 {
  module = module_of(FILENAME)
  if (!(module in is_module)) modules[++module_count] = module
  is_module[module]
}

/^ *# *include *["<]/ {
  split($0, parts, /["<>]/)
  header = module_of(parts[2])
  name = header
  sub(/.*\//, "", name)
  neighbour = folder_of(FILENAME) "/" name
  if (substr(neighbour, length(neighbour) - length(header)) == "/" header)
    depend(module, neighbour, FILENAME ":" FNR " includes " parts[2])
  next
}

{
  code = code_of($0)
  name = declared_name(code)
  if (name != "") {
    if (code ~ /^static /) is_private[module, name]
    else if (FILENAME ~ /\.c$/ && code !~ /^extern |\);$/) definers[folder_of(module), name] = module
    # Only what follows the name can use another.
    code = substr(code, index(code, name) + length(name))
  }
  gsub(/(\.|->)[A-Za-z_0-9]+/, "", code)
  for (i = split(code, words, /[^A-Za-z_0-9]+/); i > 0; i--)
    if (!((module, words[i]) in uses)) uses[module, words[i]] = FILENAME ":" FNR
}

END {
  for (use in uses) {
    split(use, pair, SUBSEP)
    if ((folder_of(pair[1]), pair[2]) in definers && !(use in is_private))
      depend(pair[1], definers[folder_of(pair[1]), pair[2]], uses[use] " uses " pair[2])
  }
  for (i = 1; i <= module_count; i++)
    if (!(modules[i] in depths)) visit(modules[i], 1)
  for (folder in is_known)
    if (!(folder in has_circle)) {
      print folder " has no circle any more: take it off the list"
      has_failed = 1
    }
  exit has_failed
}
