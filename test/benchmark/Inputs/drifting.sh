#!/usr/bin/env bash
# A probe on a host that gets slower by 1 ms with every run of either build.
echo >>../runs
echo "first_result_ms $(wc -l <../runs)"
echo PASS
