#!/bin/bash
# `eda` on one column at 1000 Hz, as a whole process: 15 minutes, as pandas and as NumPy write
# it, then ten times that. With NEUROKIT_PYTHON set to a Python that has neurokit2, that is timed too.
set -eu
export LC_ALL=C

# A drifting level, a response every 20 s and noise.
awk 'BEGIN {
	srand(1)
	for (i = 0; i < 900000; i++) {
		t = i / 1000; s = t % 20
		printf "%.17g\n", 6 + sin(t * 0.00698) + exp(-s / 5) - exp(-s / 0.6) + 0.01 * rand()
	}
}' >samples
(echo EDA; cat samples) >pandas.csv
(echo EDA; awk '{ printf "%.18e\n", $1 }' samples) >numpy.csv
(echo EDA; for _ in {1..10}; do cat samples; done) >long.csv

# Prints the best wall time of three runs, in seconds, and the peak memory in MiB.
measure() {
	for _ in 1 2 3; do
		start=$EPOCHREALTIME
		/usr/bin/time -f %M -o peak "$@" >/dev/null
		echo "$start $EPOCHREALTIME $(<peak)"
	done | awk '{ s = $2 - $1; if (NR == 1 || s < best) best = s; if ($3 > kib) kib = $3 }
		END { if (NR < 3) exit 1; printf "%.3f %.1f\n", best, kib / 1024 }'
}

ratio() {
	awk "BEGIN { printf \"%.1f\", $1 / $2 }"
}

compare() {
	version=$("$NEUROKIT_PYTHON" -c 'from importlib.metadata import version; print(version("neurokit2"))')
	read -r peer_s peer_mib < <(measure "$NEUROKIT_PYTHON" -c 'import neurokit2, pandas, sys
neurokit2.eda_process(pandas.read_csv(sys.argv[1])["EDA"], sampling_rate=1000)' "$1.csv")
	echo "NeuroKit2 $version, 15 min from $1: $peer_s s, $peer_mib MiB"
	echo "eda against NeuroKit2, from $1: $(ratio "$peer_s" "$short_s") times as fast," \
		"in $(ratio "$peer_mib" "$short_mib") times less memory"
}

for writer in numpy pandas; do
	read -r short_s short_mib < <(measure spiderlab eda $writer.csv --rate 1000 --json)
	echo "eda, 15 min from $writer: $short_s s, $short_mib MiB"
	[ -z "${NEUROKIT_PYTHON-}" ] || compare $writer
done
read -r long_s long_mib < <(measure spiderlab eda long.csv --rate 1000 --json)
echo "eda, 150 min from pandas: $long_s s ($(ratio "$long_s" "$short_s") times), $long_mib MiB"
[ -n "${NEUROKIT_PYTHON-}" ] || echo "NeuroKit2: not measured; set NEUROKIT_PYTHON"
