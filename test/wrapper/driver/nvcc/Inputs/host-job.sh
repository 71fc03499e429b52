#!/usr/bin/env bash
# Prints the words of the compile job for the host, one on each line.
#
# usage: host-job.sh ARGUMENT...
set -euo pipefail
job=$(jitspec-cuda -dryrun "$@" 2>&1 | grep -e "-cc1 -triple x86_64")
eval "printf '%s\n' ${job#'#$ '}"
