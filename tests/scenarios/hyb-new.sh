#!/usr/bin/env bash
# hyb new makes a project that builds and runs, and never overwrites.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

prints "Created my-app" hyb new my-app --template app
exists my-app/{CMakeLists.txt,Program.cs,SatelliteLoader.cs,README.md,.gitignore}
fails grep -r @NAME@ my-app

echo "// mine" >>my-app/Program.cs
fails hyb new my-app
says "exists already"
holds my-app/Program.cs "// mine"
for name in "" "two words" ../outside 1st "a;b" all test "$(printf 'a%.0s' {1..101})"; do
  fails hyb new "$name"
  says "hyb: error:"
  is_gone "$name"
done
fails hyb new other --template ..
says "choose from: app"
is_gone other

# Their workflows build them as hyb itself suggests, with nothing said about .NET.
prints "Created my-host" hyb new my-host --template=c-host
for name in my-app my-host; do
  cd "$work/$name"
  exists README.md .gitignore .github/workflows/build.yml
  fails grep -rE '@[A-Z_]+@' .
  run_workflow
  says "100% tests passed, 0 tests failed out of 1"
  does_not_say ": warning" "CMake Warning"
  prints DONE "build/bin/$name"
done
