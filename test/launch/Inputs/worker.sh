#!/usr/bin/env bash
# A worker that does FAULT with the jobs whose requests hold the text FAULT_ON.

if head -c 400 /dev/stdin | grep -qaF -- "${FAULT_ON:-}"; then
  case $FAULT in
  killed) kill -KILL $$ ;;
  stopped)
    # Nobody else would end it if the program exits before the time limit.
    (sleep 20 && kill -KILL 0) &
    kill -STOP $$
    ;;
  starved) exec prlimit "$LIMIT" "$REAL_WORKER" ;;
  late) (sleep "$DELAY" && kill -KILL $$) & ;;
  slow) sleep 2.5 ;;
  silent) exit 0 ;;
  garbage) exec echo "not a reply" ;;
  truncated)
    JITSPEC_CACHE_DIR=$JITSPEC_CACHE_DIR/lost "$REAL_WORKER"
    exec truncate --size=-100 /dev/stdout
    ;;
  held) timeout 60 sh -c "until test -e '$RELEASE'; do sleep 0.05; done" ;;
  descriptors) ls -l /proc/$$/fd/ >"$REPORT" ;;
  esac
fi
exec "$REAL_WORKER"
