#!/bin/bash
# `status` and the home screen in studies of 22 and 220 sessions. Then these and the other commands
# of a trial, with 20 people and with 200. SESSIONS and PEOPLE give other sizes, or none.
set -euo pipefail
# shellcheck source=tests/support/measure.sh
. "$(dirname "$0")/../support/measure.sh"

# Prints the milliseconds from starting the home screen on an 80x24 pty to its key bar, and then
# from a key to its effect.
time_home() {
	python3 "$(dirname "$0")/screen.py" Quit '?' 'Enrol a new' spiderlab --study "$1"
}

# time_key STUDY KEY TEXT: from that key of the home screen to the screen that it opens.
time_key() {
	for _ in 1 2 3; do
		python3 "$(dirname "$0")/screen.py" Quit "$2" "$3" spiderlab --study "$1"
	done >keys
	echo "home, $1, key ${2/$'\r'/Enter}: $(median 2 <keys)"
}

time_status() {
	local start=$EPOCHREALTIME
	spiderlab status --study "$1" >/dev/null 2>&1
	awk "BEGIN { print 1000 * ($EPOCHREALTIME - $start) }"
}

# The median of a column of standard input.
median() {
	cut -d ' ' -f "$1" | sort -g | awk '{ v[NR] = $1 } END { printf "%.1f ms", v[int((NR + 1) / 2)] }'
}

time_overview() {
	local study=$1 label=$2

	cp "$study/ledger.sqlite" unread.sqlite

	for _ in 1 2 3 4 5; do
		time_home "$study"
		cp unread.sqlite "$study/ledger.sqlite"
	done >unread
	echo "home, $label, not yet read: first screen $(median 1 <unread), key $(median 2 <unread)"
	echo "status, $label, not yet read: $(time_status "$study" | median 1)"

	for _ in $(seq 11); do time_home "$study"; done >known
	echo "home, $label: first screen $(median 1 <known), key $(median 2 <known)"
	echo "status, $label: $(for _ in $(seq 11); do time_status "$study"; done | median 1)"
}

export LC_NUMERIC=C
for sessions in ${SESSIONS-22 220}; do
	study=study-$sessions
	spiderlab simulate study --study "$study" --participants "$sessions" --seed 1 >/dev/null 2>&1
	time_overview "$study" "$sessions sessions"
	time_key "$study" p Esc
done

cp "$(dirname "$0")/../../protocols/trial.cfg" .
for people in ${PEOPLE-20 200}; do
	study=trial-$people
	time_command true "simulate study --protocol trial.cfg --participants $people --study $study" 1
	time_overview "$study" "a trial of $people people"
	for command in analyze "report --out report.html" "report --figures figures" "export --out csv" \
		"export --format bids --out bids"; do
		time_command "rm -rf report.html figures csv bids" "$command --dry-runs --study $study" 1
	done
	time_command true "repair --study $study" 1
	time_screen Help ask sim01 --staff --dry-run --study "$study"
	spiderlab screen P1 --total 30 --study "$study" >/dev/null
	for key in $'\r' n i v m w d o e t; do time_key "$study" "$key" Esc; done
	for command in "miss P1 --visit post" "dropout P1"; do
		time_command "spiderlab $command --undo --study $study || true" "$command --reason ill --study $study"
	done
	rm -rf "$study" bids
done
