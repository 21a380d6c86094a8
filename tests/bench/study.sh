#!/bin/bash
# `status` and the home screen's first frame, in a study of 22 sessions and in one of 220.
set -euo pipefail

# Prints the milliseconds from starting the home screen on an 80x24 pty to its key bar, and then
# from a key to its effect.
time_home() {
	python3 "$(dirname "$0")/screen.py" Quit '?' 'Enrol a new' spiderlab --study "$1"
}

time_status() {
	local start=$EPOCHREALTIME
	spiderlab status --study "$1" >/dev/null
	awk "BEGIN { print 1000 * ($EPOCHREALTIME - $start) }"
}

# The median of a column of standard input.
median() {
	cut -d ' ' -f "$1" | sort -g | awk '{ v[NR] = $1 } END { printf "%.1f ms", v[int((NR + 1) / 2)] }'
}

export LC_NUMERIC=C
for sessions in 22 220; do
	study=study-$sessions
	spiderlab init "$study" --seed 1 2>/dev/null
	spiderlab simulate study --study "$study" --participants "$sessions" --seed 1 >/dev/null 2>&1
	cp "$study/ledger.sqlite" unread.sqlite

	for _ in 1 2 3 4 5; do
		time_home "$study"
		cp unread.sqlite "$study/ledger.sqlite"
	done >unread
	echo "home, $sessions sessions not yet read: first screen $(median 1 <unread), key $(median 2 <unread)"
	echo "status, $sessions sessions not yet read: $(time_status "$study" | median 1)"

	for _ in $(seq 11); do time_home "$study"; done >known
	echo "home, $sessions sessions: first screen $(median 1 <known), key $(median 2 <known)"
	echo "status, $sessions sessions: $(for _ in $(seq 11); do time_status "$study"; done | median 1)"
done
