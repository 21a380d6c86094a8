#!/bin/bash
# `heart` as a whole process, on 30 minutes of ECG, and on 30 s.
# With NEUROKIT_PYTHON set to a Python that has neurokit2, its cleaning, peaks and time and
# frequency measures are timed too.
# CLOCK=cpu counts processor time, for a busy machine.
set -eu
export LC_ALL=C
# shellcheck source=tests/support/measure.sh
. "$(dirname "$0")/../support/measure.sh"

# write RATE: 2,160 beats that follow the breath, with P and T waves, drift and noise.
write() {
	awk -v rate="$1" '
	function bell(at, width) { return (s - at) ^ 2 < 25 * width ^ 2 ? exp(-((s - at) / width) ^ 2 / 2) : 0 }
	BEGIN {
		srand(1)
		print "ECG"
		for (i = 0; i < rate * 1800; i++) {
			t = i / rate; s = (1.2 * t + 0.03 * sin(1.5 * t)) % 1 / 1.2
			v = 0.12 * bell(0.15, 0.025) + bell(0.32, 0.011) - 0.2 * bell(0.35, 0.009) + 0.3 * bell(0.57, 0.05)
			printf "%.3f\n", v + 0.1 * sin(t) + 0.04 * rand()
		}
	}'
}

peer='import neurokit2 as nk, pandas, sys
rate = int(sys.argv[1])
ecg = nk.ecg_clean(pandas.read_csv("recording")["ECG"].to_numpy(), sampling_rate=rate)
peaks = nk.ecg_peaks(ecg, sampling_rate=rate)[1]
nk.hrv_time(peaks, sampling_rate=rate)
nk.hrv_frequency(peaks, sampling_rate=rate)'

[ -n "${NEUROKIT_PYTHON-}" ] || echo "NeuroKit2: not measured; set NEUROKIT_PYTHON"
for rate in 100 360 1000; do
	write $rate >recording
	# A fast misreading is no result.
	spiderlab heart recording --rate $rate --json 2>/dev/null | grep -q '"beat_count": 2160,'
	read -r own_s own_mib < <(measure 5 spiderlab heart recording --rate $rate --json)
	line="1800 s at $rate Hz: $own_s s, $own_mib MiB"
	if [ -n "${NEUROKIT_PYTHON-}" ]; then
		read -r peer_s peer_mib < <(measure "${PEER_RUNS:-3}" "$NEUROKIT_PYTHON" -c "$peer" $rate)
		line+="; NeuroKit2 $peer_s s, $peer_mib MiB; $(ratio "$peer_s" "$own_s") times as fast"
	fi
	echo "$line"
done
head -n 30001 recording >short
read -r own_s own_mib < <(measure 5 spiderlab heart short --rate 1000 --json)
echo "30 s at 1000 Hz: $own_s s, $own_mib MiB"
