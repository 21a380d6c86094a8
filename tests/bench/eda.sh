#!/bin/bash
# `eda` as a whole process, on every layout: 30 s, and 15 minutes, at 1000 Hz or at the most that the
# device gives. Then ten times the longest. With NEUROKIT_PYTHON set to a Python that has neurokit2,
# that is timed too, with pandas told where the table starts and which column to read.
# LAYOUTS picks some; CLOCK=cpu counts processor time, for a busy machine.
set -eu
export LC_ALL=C

# Name, rate, separator, the line of the first sample from 0, the column from 0, and options.
layouts='pandas 1000 , 1 0 --rate=1000
numpy 1000 , 1 0 --rate=1000
timed 1000 , 1 1
ticks 1000 ; 1 1
clock 1000 , 1 1
seconds 1000 , 1 1
tagged 1000 , 1 2
wide 256 , 1 1
acqknowledge 1000 \t 9 2
biograph 2048 , 8 1
biosppy 1000 , 4 0
biotrace 1024 \t 8 1
consensys 1024 \t 3 3
e4 4 , 2 0
embraceplus 4 , 1 1
emotibit 15 , 1 7
esense 5 ; 4 1
imotions 1024 , 5 5
labchart 1000 \t 6 2
mindware 1000 \t 2 2
opensignals 1000 \t 3 5'

# write LAYOUT RATE SECONDS: a drifting level, a response every 20 s and noise.
write() {
	awk -v layout="$1" -v rate="$2" -v seconds="$3" '
	function clock(t) { return sprintf("%02d:%02d:%02d", 9 + t / 3600, t / 60 % 60, t % 60) }
	function head(name, text) { if (layout == name) printf text, rate }
	BEGIN {
		head("pandas", "EDA\n"); head("numpy", "EDA\n"); head("timed", "time_s,EDA\n")
		head("ticks", "Timestamp;EDA\n"); head("clock", "Timestamp,GSR\n")
		head("seconds", "Timestamp,GSR\n"); head("tagged", "time_s,sensor,value\n")
		for (i = 1; i <= 20; i++) { names = names ",x" i; others = others sprintf(",%.16g", -i / 7) }
		head("wide", "time_s,EDA" names "\n")
		head("acqknowledge", "a.acq\n1 msec/sample\n2 channels\nECG\nmV\nEDA\nmicrosiemens\n" \
			"sec\tCH1\tCH2\n\t1000 samples\t1000 samples\n")
		head("biograph", "Export Channel Data with rate of %d samples per second.\n\nClient: 1\n" \
			"Session Date: 1/5/2024\nStart Time: 00:00:00.000\n\nTime,SC-Pro/Flex - 1E\n ,256\n")
		head("biosppy", "# Simple Text Format\n# Sampling Rate (Hz):= %d\n# Resolution:= 12\n" \
			"# Labels:= EDA\n")
		head("biotrace", "RAW Data export file (tab separated)\n\nClient:\tA\n" \
			"Output rate:\t%d\tSamples/sec.\n\n\t32 SPS\t\nTIME\tSensor-E:SC/GSR\tEvents\n\n")
		head("consensys", "\"sep=\t\"\nS_Timestamp_Unix_CAL\tS_GSR_Range_CAL\t" \
			"S_GSR_Skin_Resistance_CAL\tS_GSR_Skin_Conductance_CAL\t\nms\tno_units\tkOhms\tuS\t\n")
		head("e4", "1704445200.000000\n%f\n"); head("embraceplus", "unix_timestamp,eda\n")
		head("emotibit", "LocalTimestamp,EmotiBitTimestamp,PacketNumber,DataLength,TypeTag," \
			"ProtocolVersion,DataReliability,EA\n")
		head("esense", "DESCRIPTION;VALUE;;;;\n;;;;;\nSTATISTICS;;;;;\n" \
			"SECOND;MICROSIEMENS;TIMESTAMP;SCR;SCR/MIN;MARKER\n")
		head("imotions", "#INFO,,,,,\n#METADATA,,,,,\n#Unit,Millisecond,Pixel,,kOhm,microSiemens\n" \
			"#DATA,,,,,\nRow,Timestamp,Gaze X,GSR RAW,GSR Resistance CAL,GSR Conductance CAL\n")
		head("labchart", "Interval=\t0.001 s\nExcelDateTime=\t45296.375\nTimeFormat=\tStartOfBlock\n" \
			"DateFormat=\t\nChannelTitle=\tPulse\tGSR\nRange=\t10.000 V\t40.00 uS\n")
		head("mindware", "Sample Rate:\t%f\nTime (s)\tMWMOBILEJ_Bio\tMWMOBILEJ_GSC\n")
		head("opensignals", "# OpenSignals Text File Format\n# {\"b\": {\"device\": \"bitalino_rev\", " \
			"\"sampling rate\": %d, \"sensor\": [\"EDABITREV\"], \"label\": [\"A3\"], \"column\": " \
			"[\"nSeq\", \"I1\", \"I2\", \"O1\", \"O2\", \"A3\"], \"resolution\": [4, 1, 1, 1, 1, 10]}}\n" \
			"# EndOfHeader\n")
		srand(1)
		for (i = 0; i < rate * seconds; i++) {
			t = i / rate; s = t % 20; unix = 1704445200 + t; ms = int(t * 1000 + 0.5) % 1000
			v = 6 + sin(t * 0.00698) + exp(-s / 5) - exp(-s / 0.6) + 0.01 * rand()
			if (layout == "pandas") printf "%.17g\n", v
			else if (layout == "numpy") printf "%.18e\n", v
			else if (layout == "timed") printf "%.3f,%.17g\n", t, v
			else if (layout == "ticks") printf "63840042%010.0f;%.4f\n", t * 1e7, v
			else if (layout == "clock") printf "2024-01-05 %s.%03d,%.4f\n", clock(t), ms, v
			else if (layout == "seconds") printf "2024-01-05 %s,%.4f\n", clock(t), v
			else if (layout == "tagged") printf "%.3f,EDA,%.4f\n", t, v
			else if (layout == "wide") printf "%.8f,%.16g%s\n", t, v, others
			else if (layout == "biograph") printf "%.11f,%.4f\r\n", t, v
			else if (layout == "biosppy") printf "%d.0\n", v * 4096 / 25
			else if (layout == "biotrace") printf "%d\t%.3f\t\r\n", i, v
			else if (layout == "consensys")
				printf "%.15fE12\t1.0\t%.16g\t%.16g\t\r\n", unix / 1e9, 1000 / v, v
			else if (layout == "e4") printf "%f\n", v
			else if (layout == "embraceplus") printf "%.0f,%.16g\n", unix * 1e6, v
			else if (layout == "emotibit") printf "%f,%.3f,%d,1,EA,1,100,%f\n", unix, t * 1000, i, v
			else if (layout == "esense") printf "%.1f;%.2f;%s:%03d;0;0;\n", t, v, clock(t), ms
			else if (layout == "imotions") printf "%d,%.4f,,2000,%.12g,%.12g\n", i, t * 1000, 1000 / v, v
			else if (layout == "opensignals") printf "%d\t0\t0\t0\t0\t%d\t\n", i % 16, v * 1024 / 25
			else printf "%.3f\t%f\t%f\r\n", t, sin(t * 7), v
			# Other sensors, at about 60 Hz.
			if (i % 16 == 0 && layout == "imotions") printf "%d,%.4f,512,,,\n", i, t * 1000 + 0.3
			if (i % 16 == 0 && layout == "tagged") printf "%.3f,PPG,512\n", t
		}
	}'
}

# shellcheck source=tests/support/measure.sh
. "$(dirname "$0")/../support/measure.sh"

peer='import neurokit2, pandas, sys
rate, separator, start, column = sys.argv[1:]
eda = pandas.read_csv("recording", sep=separator.replace("\\t", "\t"), skiprows=int(start),
                      header=None, usecols=[int(column)]).iloc[:, 0]
neurokit2.eda_process(eda.dropna().to_numpy(float), sampling_rate=int(rate))'

if [ -n "${NEUROKIT_PYTHON-}" ]; then
	"$NEUROKIT_PYTHON" -c 'import neurokit2; print("NeuroKit2", neurokit2.__version__)'
else
	echo "NeuroKit2: not measured; set NEUROKIT_PYTHON"
fi
while read -r layout rate separator start column options; do
	[[ " ${LAYOUTS:-$layout} " == *" $layout "* ]] || continue
	for seconds in 30 900; do
		write "$layout" "$rate" $seconds >recording
		# A fast misreading is no result.
		spiderlab eda recording ${options:+"$options"} --json 2>/dev/null |
			grep -q "\"samples\": $((rate * seconds)),"
		read -r own_s own_mib < <(measure 5 spiderlab eda recording ${options:+"$options"} --json)
		line="$layout, $seconds s at $rate Hz: $own_s s, $own_mib MiB"
		if [ -n "${NEUROKIT_PYTHON-}" ]; then
			read -r peer_s peer_mib < <(measure "${PEER_RUNS:-1}" "$NEUROKIT_PYTHON" -c "$peer" \
				"$rate" "$separator" "$start" "$column")
			line+="; NeuroKit2 $peer_s s, $peer_mib MiB; $(ratio "$peer_s" "$own_s") times as fast"
		fi
		echo "$line"
	done
done <<<"$layouts"
[ -z "${LAYOUTS-}" ] || exit 0
write pandas 1000 9000 >recording
read -r own_s own_mib < <(measure 3 spiderlab eda recording --rate 1000 --json)
echo "pandas, 9000 s at 1000 Hz: $own_s s, $own_mib MiB"
