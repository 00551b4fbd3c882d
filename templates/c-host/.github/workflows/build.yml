# Builds and tests on the CPU everywhere, and on the GPU where the runner has one. README.md names the two variables.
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
