# Builds and tests on Linux and Windows, and on the GPU if the Linux runner has one. README.md names the two variables.
name: build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ vars.RUNNER || 'ubuntu-latest' }}
    steps:
      - uses: actions/checkout@v4

      - name: Install Hybridizer, unless the runner has it
        env:
          REPOSITORY: ${{ vars.HYBRIDIZER_REPOSITORY }}
        run: |
          if ! command -v hyb; then
            git clone --depth 1 "${REPOSITORY:?set the variable HYBRIDIZER_REPOSITORY}" "$RUNNER_TEMP/source"
            "$RUNNER_TEMP/source/build.sh" install "$RUNNER_TEMP/hybridizer"
            echo "$RUNNER_TEMP/hybridizer/bin" >>"$GITHUB_PATH"
          fi

      - name: Build
        run: |
          hyb doctor
          cmake -B build -DCMAKE_BUILD_TYPE=Release -DHybridizer_DIR="$(hyb --cmake-dir)"
          cmake --build build

      - name: Test on the CPU
        run: ctest --test-dir build --output-on-failure --label-exclude gpu

      - name: Test on the GPU, if there is one
        run: |
          if nvidia-smi --list-gpus | grep -q '^GPU'; then
            ctest --test-dir build --output-on-failure --label-regex gpu
          else
            echo "::notice::This runner has no GPU, so the GPU tests were skipped."
          fi

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4

      - name: Install Hybridizer, unless the runner has it
        env:
          REPOSITORY: ${{ vars.HYBRIDIZER_REPOSITORY }}
        run: |
          if (-not (Get-Command hyb -ErrorAction Ignore)) {
            if (-not $env:REPOSITORY) { throw 'set the variable HYBRIDIZER_REPOSITORY' }
            git clone --depth 1 $env:REPOSITORY "$env:RUNNER_TEMP/source"
            & "$env:RUNNER_TEMP/source/build.ps1" install "$env:RUNNER_TEMP/hybridizer"
            Add-Content $env:GITHUB_PATH "$env:RUNNER_TEMP/hybridizer/bin", 'C:/msys64/ucrt64/bin'
          }

      - name: Build
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          hyb doctor
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release "-DHybridizer_DIR=$(hyb --cmake-dir)"
          cmake --build build

      - name: Test on the CPU
        run: ctest --test-dir build --output-on-failure --label-exclude gpu
