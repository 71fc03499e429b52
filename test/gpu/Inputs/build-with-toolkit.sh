#!/usr/bin/env bash
# Builds a GPU test with another toolkit, in the three ways that check.py wants.
# g++ links the older build.
#
# usage: build-with-toolkit.sh STOCK_CLANG TOOLKIT ARCH FOLDER NAME
set -euo pipefail
stock=$1 kit=$2 arch=$3 out=$4 name=$5
inputs=$(dirname "$(realpath "$0")")
flags=(-std=c++17 -O2 "-I$inputs" "--cuda-path=$kit" "$inputs/../$name.cu")
cudart=("$kit"/lib/libcudart.so.1[23] "-Wl,-rpath,$kit/lib")

mkdir -p "$out"/{stock,native,older}
"$stock" "${flags[@]}" -Wno-unknown-cuda-version -isystem "$kit/include" \
  -isystem "$kit/include/cccl" "--offload-arch=$arch" "${cudart[@]}" -o "$out/stock/$name"
clang++ -fjit-specialize "${flags[@]}" "--offload-arch=$arch" -o "$out/native/$name"
clang++ -fjit-specialize "${flags[@]}" --offload-arch=sm_80 -c -o "$out/older/$name.o"
# A test that calls the C API has to name its library.
if grep -q jitspec_ "$inputs/../$name.cu"; then
  lib=$(dirname "$(command -v jitspec)")/../lib
  cudart+=("-L$lib" "-Wl,-rpath,$lib,--no-as-needed" -ljitspec)
fi
g++ "$out/older/$name.o" "${cudart[@]}" -o "$out/older/$name"
