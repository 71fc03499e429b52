#!/usr/bin/env bash
# Runs the sample project, which was built for sm_80, on an sm_90 GPU: the test
# double's, and then the real one if there is one.
#
# usage: main-job.sh PREFIX
set -euxo pipefail
prefix=$(realpath "$1")

# Nothing of the checkout's own build takes part.
[[ $(realpath "$(ldd project/app | sed -n 's/.*libjitspec.so.1 => \(.*\) (.*/\1/p')") == "$prefix"/* ]]

export JITSPEC_LOG=info JITSPEC_POLICY=always
project/app 2>log
grep 'chose variant of .*fill' log
grep 'chose variant of .*scale' log
project/app 2>log
grep 'cache hit' log
not grep -e compiled -e warning log

export JITSPEC_POLICY=off
(project/app || true) | grep 'error 209'

if nvidia-smi >/dev/null 2>&1; then
  env -u LD_LIBRARY_PATH JITSPEC_POLICY=always project/app | grep 'last value 192'
fi
