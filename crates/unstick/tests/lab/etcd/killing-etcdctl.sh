#!/bin/sh
# Stands in for etcdctl, and kills its caller once before and once after each change.
PATH=$REAL_PATH
case "$1 $2" in
"snapshot save") mark=$SCRATCH/killed-backup ;;
"member remove" | "member add" | "member promote") mark=$SCRATCH/killed-$2-$3 ;;
*) exec etcdctl "$@" ;;
esac

kill_once() {
  [ -e "$mark-$1" ] && return
  touch "$mark-$1"
  kill -KILL "$PPID"
  exit 1
}

kill_once before
etcdctl "$@" || exit
kill_once after
