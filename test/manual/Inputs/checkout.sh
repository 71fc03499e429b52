#!/usr/bin/env bash
# Makes the current folder a built checkout that the manual's commands may write
# to. Its utils/setup installs nothing.
#
# usage: checkout.sh ROOT BUILD
set -euo pipefail
root=$1 build=$2

mkdir -p test build/test/{gpu,double}/programs
cp -r "$root/utils" .
cp -r "$root"/test/{lit.cfg.py,compatibility,gpu,Inputs} test
echo '#!/bin/sh' >utils/setup

cp "$build"/{CMakeCache.txt,build.ninja} build
cp -rs "$build"/{include,lib} build
ln -s "$build"/{bin,libexec} build
ln -s "$build/test/fuzz" build/test
ln -s "$build/test/double/lib" build/test/double
# utils/bundle packs this, and only utils/bench would have built it.
ln -sf libjitspec.so.1 build/lib/libjitspec-gpu-time.so
