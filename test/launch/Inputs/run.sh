#!/usr/bin/env bash
# Runs a program on the test double, with its log and the double's on stdout.
# Fails if the program does, if it hangs, or if the double saw a fault.
set -o pipefail

JITSPEC_LOG=${JITSPEC_LOG:-info} LD_LIBRARY_PATH=$DOUBLE_LIBRARIES timeout 120 "$@" 2>&1 |
  awk '{ print } /FAULT/ { print >"/dev/stderr"; fault = 1 } END { exit fault }'
