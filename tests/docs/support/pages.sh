# shellcheck shell=bash
# Sourced by every test here. Leaves the pages' blocks in $work/blocks, and their anchors and links in $work/parts.
# shellcheck source=tests/msbuild/support/msbuild.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../msbuild/support/msbuild.sh"

mkdir blocks
(cd "$repository" && awk -v "blocks=$work/blocks" -f tests/docs/support/markdown.awk README.md CONTRIBUTING.md \
  docs/*.md) >parts
