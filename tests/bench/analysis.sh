#!/bin/bash
# analyze and report on 22 sessions and on 220, as simulated and at 1000 Hz; then the exports.
# A study at 1000 Hz is too large to make many times over, so all of its recordings are hard links
# to one. The figures are therefore for a warm page cache.
set -euo pipefail
export LC_NUMERIC=C

measure() {
	local label=$1
	shift
	/usr/bin/time -o used -f '%e s, %U + %S s of CPU, %M KiB' spiderlab "$@" >/dev/null 2>&1
	echo "$label: $(cat used)"
}

measure_study() {
	measure "analyze, $1" analyze --study study --dry-runs
	measure "report, $1" report --study study --dry-runs --out report.html --force
	measure "report --figures, $1" report --study study --dry-runs --figures figures --force
}

link_fast_recording() {
	for recording in study/dry-runs/*/attempt-1.sqlite; do
		ln -f fast/dry-runs/P1/attempt-1.sqlite "$recording"
	done
}

add_sessions() {
	spiderlab simulate study --study study --participants 22 >/dev/null 2>&1
}

trap 'rm -rf fast heart study figures out* report.html used' EXIT
spiderlab init fast --seed 1 >/dev/null 2>&1
spiderlab run P1 --study fast --sensor sim,rate=1000 --headless --speed max --seed 1 >/dev/null 2>&1
spiderlab init heart --seed 1 >/dev/null 2>&1
spiderlab run P1 --study heart --sensor sim,rate=1000 --heart same --headless --speed max --seed 1 >/dev/null 2>&1

add_sessions
measure_study "22 different sessions at 100 Hz"
link_fast_recording
measure_study "22 sessions at 1000 Hz"
for _ in $(seq 9); do
	add_sessions
	link_fast_recording
done
measure_study "220 sessions at 1000 Hz"

for format in csv bids; do
	measure "export $format, 1 session at 1000 Hz" \
		export --study fast --dry-runs --format $format --out out-$format
	measure "export $format, the same with an ECG" \
		export --study heart --dry-runs --format $format --out out-heart-$format
	measure "export $format, the first again, with --force" \
		export --study fast --dry-runs --format $format --out out-$format --force
done
