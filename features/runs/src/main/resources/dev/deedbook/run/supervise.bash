# shellcheck shell=bash
# Runs its arguments in a process group of their own, and ends that group when they finish or when
# standard input closes. The other end of that pipe is Deedbook's, so it also closes when Deedbook
# is killed.
exec 3<&0 4>&2 0</dev/null 2>/dev/null
trap : INT TERM HUP
set -m
(exec "$@") 2>&4 3<&- 4>&- &
task=$!
trap '' INT TERM HUP

# What has left the group still carries the hop's id in its environment, which Linux shows.
strays() {
  grep -lzF "DEEDBOOK_HOP=${DEEDBOOK_HOP%%.*}" /proc/[0-9]*/environ | cut -d/ -f3
}

signal() {
  kill "-$1" -- "-$task"
  for stray in $(strays); do
    [ "$stray" = $$ ] || [ "$stray" = "$BASHPID" ] || kill "-$1" "$stray"
  done
}

{
  read -r _ <&3
  trap '' USR1
  export -n DEEDBOOK_HOP
  signal TERM
  for _ in {1..20}; do
    kill -0 -- "-$task" || break
    sleep 0.1
  done
  signal KILL
} &
watcher=$!

wait "$task"
status=$?
if [ "$status" -gt 128 ] && [[ $(kill -l "$status") == TT* ]]; then
  echo "deedbook: the task tried to use the terminal, as for a password, and tasks have none" >&4
fi
kill -USR1 "$watcher"
wait "$watcher"
kill -KILL -- "-$task"
exit "$status"
