#!/usr/bin/env bash
# Every link leads to a file and a heading, every page is in the index, and the paths that the text names exist.
# shellcheck source=support/pages.sh
source "$(dirname "$0")/support/pages.sh"

cd "$repository"
twice=$(grep '^anchor' "$work/parts" | sort | uniq -d)
[[ -z $twice ]] || fail "two headings have one $twice"

count=0
while read -r _ page target; do
  [[ $target != https://* ]] || continue
  file=${target%%#*}
  if [[ -n $file ]]; then file=${page%"${page##*/}"}$file; else file=$page; fi
  [[ -f $file ]] || fail "$page links to $target, which is no file"
  file=$(realpath --no-symlinks --relative-to . "$file")
  [[ $target != *#* ]] || grep -qxF "anchor $file#${target#*#}" "$work/parts" ||
    fail "$page links to $target, which is no heading"
  count=$((count + 1))
done < <(grep ^link "$work/parts")
((count > 100)) || fail "only $count links were found"

for page in docs/*.md; do
  [[ $page == docs/README.md ]] || holds "$work/parts" "link docs/README.md ${page#docs/}"
done

mapfile -t paths < <(grep -ohP '(?<![\w/.-])(src|tests|tool|example-project|examples)/[\w/.-]*\w' \
  README.md CONTRIBUTING.md docs/*.md)
exists "${paths[@]}"
# Messages and comments name pages too.
mapfile -t pages < <(grep -rohP '(?<![\w-])docs/[\w-]+\.md' cmake-modules example-project src templates tests tool)
exists "${pages[@]}"
