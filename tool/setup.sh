# shellcheck shell=bash
# Finds the tools that building Hybridizer needs, and gets those that are missing. For build.sh and .ci/lint.

tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools
preferred_dotnet_version=10
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1

say() { echo "${0##*/}: $*" >&2; }

die() {
  say "error: $*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif has sudo; then
    say "asking sudo to run: $*"
    sudo "$@"
  else
    die "this needs root, and there is no sudo. As root, run: $*"
  fi
}

has_header() { echo "#include <$1>" | "${CC:-cc}" "${@:2}" -E -x c - >/dev/null 2>&1; }

# Goes by what a package gives, so that a copy from anywhere else counts too.
is_present() {
  case $1 in
  gcc) has "${CC:-cc}" ;;
  g++) has "${CXX:-c++}" ;;
  ninja-build) has ninja ;;
  ca-certificates) [[ -s /etc/ssl/certs/ca-certificates.crt ]] ;;
  libc6-dev) has_header stdio.h ;;
  libclang-rt-dev) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null ;;
  libcmocka-dev) has_header cmocka.h ;;
  libexpat1-dev) has_header expat.h ;;
  libpcre2-dev) has_header pcre2.h -DPCRE2_CODE_UNIT_WIDTH=8 ;;
  zlib1g-dev) has_header zlib.h ;;
  libicu-dev) has_header unicode/uversion.h ;;
  libomp-dev | libopenmpi-dev | wine64)
    dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null | grep -qx installed
    ;;
  g++-mingw-w64-x86-64-posix) has x86_64-w64-mingw32-g++-posix ;;
  *) has "$1" ;;
  esac
}

apt_install() {
  say "installing with apt: $*"
  as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_packages() {
  local package missing=()
  for package in "$@"; do
    is_present "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  has apt-get || die "there is no apt here. Install your system's equivalents of: ${missing[*]}"
  apt_install "${missing[@]}" || die "apt could not install: ${missing[*]}"
}

# Usage: conda_install FOLDER PACKAGE...
conda_install() {
  local client
  for client in micromamba mamba conda; do
    has "$client" || continue
    say "installing ${*:2} from conda-forge into $1, with $client"
    rm -rf "$1"
    "$client" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2 && return
    rm -rf "$1"
  done
  return 1
}

# Prints the major version of the newest SDK under a .NET root, or 0.
newest_dotnet_version() {
  local compiler version newest=0
  for compiler in "$1"/sdk/[0-9]*/Roslyn/bincore/csc.dll; do
    [[ -f $compiler ]] || continue
    version=${compiler#"$1"/sdk/}
    if ((${version%%.*} > newest)); then newest=${version%%.*}; fi
  done
  echo "$newest"
}

# Prints the root of an installation with an SDK of the given major version or, if that is empty, of 8 or later.
find_dotnet() {
  local on_path="" candidate sdks
  if has dotnet; then on_path=$(dirname "$(realpath "$(command -v dotnet)")"); fi
  for candidate in "${DOTNET_ROOT:-}" "$on_path" "${CONDA_PREFIX:-}/lib/dotnet" "${HOME:-}/.dotnet" /usr/share/dotnet \
    /usr/lib/dotnet "$tools/dotnet-$preferred_dotnet_version/lib/dotnet" "$tools"/dotnet-*/lib/dotnet; do
    sdks=("$candidate/sdk/$1"*/Roslyn/bincore/csc.dll)
    if [[ -x $candidate/dotnet && -f ${sdks[0]} ]] && (($(newest_dotnet_version "$candidate") >= 8)); then
      echo "$candidate"
      return
    fi
  done
  return 1
}

# Of the two that are tested, the one that DOTNET_ROOT does not give.
other_dotnet_version() {
  if (($(newest_dotnet_version "$DOTNET_ROOT") == 8)); then echo "$preferred_dotnet_version"; else echo 8; fi
}

fetch_dotnet_with_conda() { conda_install "$tools/dotnet-$1" "dotnet-sdk=$1"; }

# Usage: want_dotnet VERSION CONSEQUENCE
want_dotnet() {
  find_dotnet "$1" >/dev/null || fetch_dotnet_with_conda "$1" ||
    say "could not get .NET SDK $1 from conda-forge, so $2"
}

fetch_dotnet_with_apt() {
  has apt-get || return 1
  apt_install "dotnet-sdk-$preferred_dotnet_version.0" || apt_install dotnet-sdk-8.0
}

fetch_dotnet_with_script() {
  local folder=$tools/dotnet-$preferred_dotnet_version
  need_packages curl ca-certificates libicu-dev
  say "installing .NET SDK $preferred_dotnet_version into $folder, with Microsoft's script"
  mkdir -p "$folder" &&
    curl --fail --silent --show-error --location --output "$folder/install.sh" https://dot.net/v1/dotnet-install.sh &&
    bash "$folder/install.sh" --channel "$preferred_dotnet_version.0" --install-dir "$folder/lib/dotnet" --no-path >&2
}

# Usage: fetch_for_tests PROGRAM PACKAGE...   where PROGRAM is FOLDER/bin/NAME
fetch_for_tests() {
  [[ -x $1 ]] || conda_install "${1%/bin/*}" "${@:2}" ||
    say "could not get $2 from conda-forge, so the tests that need it will be skipped"
}

# conda-forge's SDK comes without this runtime.
want_aspnetcore() {
  local version framework=shared/Microsoft.AspNetCore.App
  version=$(newest_dotnet_version "$DOTNET_ROOT")
  [[ -d $DOTNET_ROOT/$framework || -d $tools/aspnetcore-$version/lib/dotnet/$framework ]] ||
    conda_install "$tools/aspnetcore-$version" "dotnet-aspnetcore=$version" ||
    say "could not get ASP.NET Core from conda-forge, so the test that needs it will be skipped"
}

has_recent_cmake() {
  local version
  version=$(cmake --version | sed -n '1s/[^0-9]*//p')
  printf '3.25\n%s\n' "$version" | sort --version-sort --check=quiet
}

# Exports PATH and DOTNET_ROOT for what is there. Fails if there is no SDK.
use_tools() {
  if [[ -x $tools/cmake/bin/cmake ]]; then PATH=$tools/cmake/bin:$PATH; fi
  local found
  found=$(find_dotnet "") || return 1
  export DOTNET_ROOT=$found PATH=$found:$PATH
}

# The arguments are further apt packages.
set_up() {
  need_packages gcc g++ libc6-dev libexpat1-dev libpcre2-dev zlib1g-dev cmake ninja-build make pkg-config "$@"
  if ! use_tools; then
    fetch_dotnet_with_conda "$preferred_dotnet_version" || fetch_dotnet_with_apt || fetch_dotnet_with_script || true
    use_tools || die "could not get a .NET SDK. Install version 8 or later and put its dotnet command on PATH."
  fi
  if ! has_recent_cmake; then
    conda_install "$tools/cmake" cmake || die "CMake 3.25 or later is needed. Install it, or install micromamba."
    use_tools
  fi
  say "using .NET SDK $(newest_dotnet_version "$DOTNET_ROOT") in $DOTNET_ROOT"
}

# Usage: need_conda_packages FOLDER PACKAGE...
need_conda_packages() {
  local package
  for package in "${@:2}"; do
    compgen -G "$1/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null || conda_install "$@" ||
      die "could not get these for $1 from conda-forge, which takes micromamba or conda: ${*:2}"
  done
}

# What tool/mingw.cmake needs. The arguments are further packages from conda-forge, for Windows.
set_up_windows() {
  need_packages g++-mingw-w64-x86-64-posix
  CONDA_OVERRIDE_WIN=10 CONDA_SUBDIR=win-64 need_conda_packages "$tools/windows" pcre2 expat zlib vc14_runtime "$@"
}

# What tool/old-glibc.cmake needs, and a C++ library with which the tests can run .NET on that glibc.
set_up_old_glibc() { need_conda_packages "$tools/linux" sysroot_linux-64=2.28 pcre2-static expat zlib libstdcxx; }
