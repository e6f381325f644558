#!/usr/bin/env bash
# Stops, starts or restarts the apiserver of the lab in DIR. A stop is abrupt, as a reboot is.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"
[[ $# == 2 && $2 =~ ^(stop|start|restart)$ ]] || die "usage: apiserver.sh DIR stop|start|restart"
[[ -f $1/apiserver.args ]] || die "$1 is not a lab folder"
dir=$(cd "$1" && pwd)
if [[ $2 != start ]] && running apiserver; then
  kill -KILL "$(<"$dir/pids/apiserver")"
  while running apiserver; do sleep 0.1; done
fi
[[ $2 == stop ]] || start_apiserver
