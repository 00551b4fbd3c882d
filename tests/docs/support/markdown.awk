# Takes pages apart. Into the folder `blocks` goes a file for each fenced block, named PAGE#ANCHOR.N.LANGUAGE for the
# N-th block of its language under a heading. It prints "anchor PAGE#ANCHOR" and "link PAGE TARGET".
FNR == 1 {
  page = FILENAME
  sub(/.*\//, "", page)
  anchor = ""
}

/^ *(```|~~~)/ {
  if (block) {
    close(block)
    block = ""
    next
  }
  language = $0
  sub(/^[ `~]*/, "", language)
  section = page "#" anchor
  block = blocks "/" section "." (++counts[section, language]) "." language
  next
}

block {
  print >block
  next
}

/^#+ / {
  anchor = tolower($0)
  sub(/^#+ /, "", anchor)
  gsub(/[^a-z0-9_ -]/, "", anchor)
  gsub(/ /, "-", anchor)
  print "anchor", FILENAME "#" anchor
}

{
  gsub(/`[^`]*`/, "")
  for (rest = $0; match(rest, /\]\([^)]*\)/); rest = substr(rest, RSTART + RLENGTH))
    print "link", FILENAME, substr(rest, RSTART + 2, RLENGTH - 3)
}
