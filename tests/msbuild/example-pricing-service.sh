#!/usr/bin/env bash
# A copy of the pricing service gives a known price, stops the kernel of a dropped request, and counts both launches.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

command -v curl >/dev/null || skip "no curl"
# conda-forge's SDK can build for ASP.NET Core but not run it, so build.sh fetches a runtime that can.
version=$(dotnet --version)
for runtime in "$DOTNET_ROOT" "$repository/.tools/aspnetcore-${version%%.*}/lib/dotnet"; do
  [[ ! -d $runtime/shared/Microsoft.AspNetCore.App ]] || break
done
[[ -d $runtime/shared/Microsoft.AspNetCore.App ]] || skip "no ASP.NET Core runtime"

cp "$repository"/examples/pricing-service/{*.csproj,*.cs,*.json} .
flavor=OMP
if has_gpu; then export HybridizerNvcc=$SCENARIO_NVCC flavor=CUDA; fi
succeeds dotnet build --source "$feed"
says " 0 Warning(s)"

env -u HYBRIDIZER_FLAVOR "DOTNET_ROOT=$runtime" \
  bin/Debug/pricing-service --urls http://127.0.0.1:0 >service.log 2>stderr.log &
service=$!
trap 'kill $service' EXIT

eventually() {
  for _ in {1..300}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "this never became true: $*"$'\n'"$(cat service.log stderr.log)"
}
eventually grep -q "Now listening on" service.log
address=$(grep -o 'http://127.0.0.1:[0-9]*' service.log)
get=(curl --silent --show-error --noproxy '*' --max-time 60)
price="$address/price?spot=100&strike=100&rate=0.05&volatility=0.2&years=1"
metrics_have() { "${get[@]}" "$address/metrics" >"$log" && grep -qE "$1" "$log"; }
ticks() { awk '{ print $14 + $15 }' "/proc/$service/stat"; }

# With one fixing the option is a European call, which Black and Scholes's formula prices at 10.4506.
check_price() {
  succeeds "${get[@]}" --fail "$price&fixings=1&paths=1000000"
  awk -F '[:,}]' '{ right = ($2 - 10.4506) ^ 2 < (4 * $4) ^ 2 && $4 < 0.02 } END { exit !right }' "$log" ||
    fail "the price is wrong"
}
check_price
prints '"status":400' "${get[@]}" "$price&fixings=0&paths=10"
if [[ $flavor == OMP ]]; then
  eventually grep -q "^warn: Hybridizer" service.log
  holds service.log "kernels run on the CPU"
fi

# This one would take days.
before=$(ticks)
"${get[@]}" "$price&fixings=100000&paths=2000000000" &
client=$!
is_working() { (($(ticks) > before + 50)); }
if [[ $flavor == OMP ]]; then eventually is_working; else sleep 1; fi
kill $client
eventually metrics_have '^hybridizer_launches\{.*error_type="System.OperationCanceledException".*\} 1$'
is_idle() {
  before=$(ticks)
  sleep 0.5
  (($(ticks) < before + 3))
}
eventually is_idle

check_price
metrics_have "^hybridizer_launches\{[^}]*hybridizer_flavor=\"$flavor\"\} 2$" || fail "the two prices were not counted"
says hybridizer_kernel_duration_sum
lacks service.log "fail:"
[[ ! -s stderr.log ]] || fail "this went past the logger: $(<stderr.log)"
