#!/usr/bin/env bash
# Stands for a program. Notes which column it is run for, and makes up a time.

if [[ $0 == */nvcc ]]; then
  column=nvcc seconds=5
elif [[ $JITSPEC_POLICY == off ]]; then
  column=off seconds=4
elif [[ -d $JITSPEC_CACHE_DIR ]]; then
  column=second seconds=2
else
  mkdir "$JITSPEC_CACHE_DIR"
  column=first seconds=$((3 + $(grep -c first order)))
fi
echo $column >>order
echo "took $seconds PASS"
