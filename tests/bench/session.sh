#!/bin/bash
# Headless sessions at 1000 Hz, of the paper's length and ten times it, and the commands around them.
set -euo pipefail
# shellcheck source=tests/support/measure.sh
. "$(dirname "$0")/../support/measure.sh"

time_once() {
	label=$1
	shift
	/usr/bin/time -o usage -f '%e s, peak %M KiB' "$@" >/dev/null 2>&1
	echo "$label: $(cat usage)"
}

spiderlab init short 2>/dev/null
sed 's/duration_s = \([0-9]*\)/&0/g' short/protocol.cfg >long.cfg
spiderlab init long --protocol long.cfg 2>/dev/null
for study in short long; do
	length=$(spiderlab check $study/protocol.cfg | sed -n 's/^Length *//p')
	time_once "run --speed max, $length" spiderlab run P1 --study $study --headless --speed max \
		--sensor sim:typical,rate=1000 --seed 1
	time_once "run --speed 500, $length" spiderlab run P2 --study $study --headless --speed 500 \
		--sensor sim:typical,rate=1000 --seed 1
	time_once "replay --verify, $length" spiderlab replay P1 --study $study --verify
	time_screen Help replay P1 --study $study
done
