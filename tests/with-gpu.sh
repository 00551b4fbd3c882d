#!/bin/sh
# Runs a command if this machine has an NVIDIA GPU, and otherwise exits as a skipped test does.
if ! nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU'; then
  echo "skipped: no GPU"
  exit 77
fi
exec "$@"
