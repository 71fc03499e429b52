#!/usr/bin/env bash
# A compiler launcher for a second build of the same sources: it copies each
# object from the build in $FIRST_BUILD, which saves the test several minutes.
set -euo pipefail

previous=
for word in "$@"; do
  case $previous in
  -o) object=$word ;;
  -MF) dependencies=$word ;;
  esac
  previous=$word
done

# Ninja compiles from the top of a build tree.
[[ -e $FIRST_BUILD/$object ]] || exec "$@"
cp "$FIRST_BUILD/$object" "$object"
echo "$object:" >"$dependencies"
