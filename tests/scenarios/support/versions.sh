# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # it shares variables with scenario.sh, and with the scripts that source both
# For tests that need both .NET 8 and .NET 10, whichever of them is the main one.

for root in "$SCENARIO_DOTNET" "$SCENARIO_SECOND_DOTNET"; do
  if compgen -G "$root/sdk/8.*" >/dev/null; then dotnet8=$root; fi
  if compgen -G "$root/sdk/10.*" >/dev/null; then dotnet10=$root; fi
done
[[ -n ${dotnet8:-} && -n ${dotnet10:-} ]] || skip "needs SDK 8 and SDK 10"

# What Shift.Show prints.
on8=".NET 8 gives 0, and the kernel 0"
on10=".NET 10 gives 2, and the kernel 2"

# An installation with SDK 10, the runtime of 10 and what it takes to compile for both.
mixed=$work/dotnet
runtimes=$mixed/shared/Microsoft.NETCore.App
mkdir -p "$runtimes" "$mixed/sdk" "$mixed/packs/Microsoft.NETCore.App.Ref"
cp "$dotnet10/dotnet" "$mixed"
cp -r "$dotnet10/host" "$mixed"
ln -s "$dotnet10"/sdk/10.* "$mixed/sdk"
ln -s "$dotnet10"/shared/Microsoft.NETCore.App/10.* "$runtimes"
ln -s "$dotnet8"/packs/Microsoft.NETCore.App.Ref/8.* "$dotnet10"/packs/Microsoft.NETCore.App.Ref/10.* \
  "$mixed/packs/Microsoft.NETCore.App.Ref"
ln -s "$dotnet8"/packs/Microsoft.NETCore.App.Host.* "$mixed/packs"

install_runtime8() { ln -s "$dotnet8"/shared/Microsoft.NETCore.App/8.* "$runtimes"; }
