# shellcheck shell=bash
# shellcheck disable=SC2154 # build.sh sets root, and setup.sh sets tools
# `./build.sh package`: the NuGet packages, and an archive of an installation for Linux and for Windows.

# Usage: copy_notices FOLDER PLATFORM PACKAGE...   Takes the licences of conda's packages from where it unpacked them.
copy_notices() {
  local package source file
  for package in "${@:3}"; do
    source=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$tools/$2/conda-meta/$package"-[0-9]*.json)
    file=$(find "$source/info/licenses" -name COPYING -o -name LICENSE -o -name LICENSE.TXT | grep .) ||
      die "conda's cache has lost the licence of $package. Remove $tools/$2, and try again."
    cp "$file" "$1/$2-${package%-static}.txt"
  done
}

# Usage: make_packages FOLDER WINDOWS_BUILD
make_packages() {
  local build=$root/build-package output
  local notices=$build/notices stage=$build/stage version platform package
  output=$(realpath --canonicalize-missing -- "$1")
  set_up_old_glibc
  rm -rf "$stage"
  mkdir -p "$notices" "$stage" "$output"
  copy_notices "$notices" linux pcre2-static expat zlib
  copy_notices "$notices" windows pcre2 expat zlib vc14_runtime
  cp /usr/share/doc/mingw-w64-common/copyright "$notices/windows-mingw-w64.txt"
  build package "-DHYBRIDIZER_WINDOWS_BUILD=$2" "-DHYBRIDIZER_NOTICES=$notices"
  version=$("$build/bin/hyb" --version)
  version=${version#hyb }

  cmake --install "$build" --strip --prefix "$stage/hybridizer-$version-linux-x64" >/dev/null
  cmake --install "$2" --strip --prefix "$stage/hybridizer-$version-win-x64" >/dev/null
  local packages=("$build/share/hybridizer/feed"/*".$version.nupkg")
  for platform in linux-x64 win-x64; do
    cp "${packages[@]}" "$stage/hybridizer-$version-$platform/share/hybridizer/feed"
    cp -r "$notices" "$stage/hybridizer-$version-$platform/share/doc/hybridizer"
  done
  for package in "${packages[@]}"; do
    mkdir "$stage/${package##*/}"
    cmake -E chdir "$stage/${package##*/}" cmake -E tar xf "$package"
  done
  "$root/tool/check-native.sh" "$stage" || die "the packages would not run everywhere that .NET does"

  cp "${packages[@]}" "$output"
  tar --create --gzip --owner=0 --group=0 --file "$output/hybridizer-$version-linux-x64.tar.gz" \
    --directory "$stage" "hybridizer-$version-linux-x64"
  cmake -E chdir "$stage" cmake -E tar cf "$output/hybridizer-$version-win-x64.zip" --format=zip "hybridizer-$version-win-x64"
  say "wrote the packages and archives to $output"
}
