#!/bin/bash
# The commands and screens that no other benchmark times, in a study of 22 sessions and one of 220.
set -euo pipefail
export LC_NUMERIC=C

# shellcheck source=tests/support/measure.sh
. "$(dirname "$0")/../support/measure.sh"

time_command "rm -rf new" "init new"
time_command true "check new/protocol.cfg"
cp "$(dirname "$0")/../../protocols/trial.cfg" .
time_command "rm -rf trial" "init trial --protocol trial.cfg"
time_command true "check trial.cfg"
time_command true "ports"
export SPIDERLAB_WORDING=$PWD/wording # so that no user's wording is replaced
{ printf 'Language: en\nInstructions: Rate each.\nAnswers: no | some | much | most\n'; seq -f 'Item number %g' 16; } >items.txt
for action in "template ssq" "sheet ssq" "check items.txt --for ssq"; do
	time_command true "wording $action"
done
time_command "spiderlab wording remove ssq || true" "wording install items.txt --for ssq"
time_command "spiderlab wording install items.txt --for ssq" "wording remove ssq"

for people in 22 220; do
	study=study-$people
	spiderlab simulate study --study $study --participants $people >/dev/null 2>&1
	awk -v rows=$((10 * people)) 'BEGIN {
		printf "participant"; for (i = 1; i <= 18; i++) printf ",fsq_%d", i; print ""
		for (r = 1; r <= rows; r++) { printf "V%d", r; for (i = 1; i <= 18; i++) printf ",%d", 1 + 7 * rand(); print "" }
	}' >$((10 * people))-rows.csv
	time_command "rm -rf new; spiderlab init new" "screen --import $((10 * people))-rows.csv --study new" 3
	time_command true "screen P1 --total 30 --replace --study $study"
	time_command "spiderlab run P2 --study $study --sensor sim --seed 1 --headless --speed max" \
		"withdraw P2 --yes --study $study" 3
	time_command "spiderlab rename typo sim02 --study $study || true" "rename sim02 typo --study $study"
	time_command "spiderlab screen P9 --total 30 --study $study" "remove P9 --yes --study $study"
	time_command true "repair --study $study" 3
	time_command true "share $(id -gn) --study $study" 3

	spiderlab run P3 --study $study --sensor sim --headless 2>/dev/null &
	until spiderlab ctl pause --study $study >/dev/null 2>&1; do sleep 0.1; done
	time_command true "ctl status --json --study $study"
	time_screen "DRY RUN" attach --study $study
	kill $!
	wait $! || true
	time_screen Enter ask P3 --study $study
	time_screen Help screen P5 --study $study
	time_screen Help replay sim01 --study $study
	time_screen "DRY RUN" run P4 --study $study --sensor sim
done

time_screen Welcome home
time_screen "DRY RUN" demo
time_screen Help monitor sim
time_screen Quit host --listen 127.0.0.1:0
time_screen listening scene --listen 127.0.0.1:0 --page 127.0.0.1:0
time_screen /dev/ emulate

spiderlab host --listen 127.0.0.1:0 </dev/null >host.log 2>&1 &
trap 'kill $!' EXIT
until host=$(grep -om1 '127[0-9.:]*' host.log); do sleep 0.05; done
time_command true "host --check $host" 1
