#!/usr/bin/env bash
# An assembler that does FAULT.

case $FAULT in
killed) kill -KILL $$ ;;
stopped) kill -STOP $$ ;;
silent) exit 0 ;;
no-disk) ulimit -f 1 ;;
no-memory) ulimit -v 40000 ;;
esac
exec "$REAL_PTXAS" "$@"
