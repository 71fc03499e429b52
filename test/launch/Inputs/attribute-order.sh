#!/usr/bin/env bash
# Holds a build of script.cu to attribute-order.test, with SASS that fits and
# without.
set -euo pipefail
inputs=$(dirname "$0")

for gpu in 80 90; do
  for policy in mismatch always; do
    DOUBLE_GPUS=$gpu JITSPEC_POLICY=$policy "$inputs/run.sh" "$1" \
      by-handle:50000+scale:3 opt-in:60000+shared:60000+scale:3 \
      by-handle:55000+scale:3 opt-in:60000+scale:3 |
      grep -e launch -e '^>' -e '^error' |
      FileCheck "$inputs/../hooks/attribute-order.test"
  done
done
