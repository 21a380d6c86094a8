#include "src/base/memory.h"
#include "src/import/import.h"
#include "tests/support/process.h"

#define ASSERT_EACH(cases)                           \
	for (size_t i = 0; i < COUNT_OF(cases); i++) \
	assert_contains(imported((cases)[i].file, &(cases)[i].options), (cases)[i].expected)

struct example {
	const char *file, *expected;
	struct import_options options;
};

/* "FORMAT RATE Hz: TIME=VALUE ... end", with flags after a '!', or the error. */
static const char *import_file(const struct import_options *options)
{
	struct error err;
	struct import *import = import_open("r.txt", options, &err);
	const char *samples = "";
	struct sample sample;

	if (!import)
		return format("%s", err.message);
	while (import_next(import, &sample))
		samples = format("%s %g=%g%s", samples, clock_seconds(sample.time_ns),
				 sample.eda_us, sample.flags ? format("!%u", sample.flags) : "");

	const struct import_info *info = import_info(import);
	const char *text = import_ok(import, &err)
				   ? format("%s %g Hz:%s end", info->format, info->rate_hz, samples)
				   : format("%s", err.message);

	import_close(import);
	return text;
}

static const char *imported(const char *text, const struct import_options *options)
{
	write_file("r.txt", text);
	return import_file(options);
}

#define OPENSIGNALS(devices) \
	"# OpenSignals Text File Format. Version 1\n# {" devices "}\n# EndOfHeader\n"
#define BITALINO(model, sensor, more)                                             \
	"\"b\": {\"device\": \"" model "\", \"sampling rate\": 100, " more        \
	"\"sensor\": [\"ECGBIT\", \"" sensor "\"], \"label\": [\"A1\", \"A3\"], " \
	"\"column\": [\"nSeq\", \"I1\", \"A1\", \"A3\"], \"resolution\": [4, 1, 6, 10]}"
#define PLUX(sensor)                                                                        \
	"\"p\": {\"device\": \"biosignalsplux\", \"position\": 1, \"sampling rate\": 100, " \
	"\"sensor\": [\"" sensor "\", \"XYZ\"], \"label\": [\"palm\", \"CH2\"], "           \
	"\"column\": [\"nSeq\", \"DI\", \"CH1\", \"CH2\"], \"resolution\": [16, 8]}"

START_TEST(opensignals_follows_its_header)
{
	static const struct example cases[] = {
		{ .file = OPENSIGNALS(
			  BITALINO("bitalino_rev", "EDABITREV",
				   "")) "15\t0\t9\t512\t\n0\t0\t9\t256\t\n3\t0\t9\t1023\t\n",
		  "OpenSignals 100 Hz: 0=12.5 0.01=6.25 0.04=24.9756!6 end" },
		{ .file = OPENSIGNALS(BITALINO("bitalino", "EDA", "")) "0\t0\t9\t768\t\n",
		  " 0=4 end" },
		{ .file = OPENSIGNALS(BITALINO("bitalino_rev", "EDABITREV",
					       "\"convertedValues\": 1, ")) "0\t0\t0.1\t7.25\t\n",
		  " 0=7.25 end" },
		{ .file = OPENSIGNALS(PLUX("EDA") "," BITALINO(
			  "bitalino_rev", "RAW", "")) "0\t0\t9\t512\t0\t0\t16384\t1\t\n",
		  " 0=6.25 end" },
		{ .file = OPENSIGNALS(PLUX("EDA") "," BITALINO(
			  "bitalino_rev", "EDABIT", "")) "0\t0\t9\t512\t0\t0\t16384\t1\t\n",
		  "several columns could be the EDA; choose one with --column=NAME or NUMBER from 4 A3, 7 palm" },
		{ .file = OPENSIGNALS(BITALINO("bitalino_rev", "RAW", "")) "0\t0\t9\t512\n",
		  " 0=12.5 end",
		  .options = { .column = "a3" } },
		{ .file = OPENSIGNALS("\"b\": {}") "0\t1\n",
		  "the OpenSignals header does not give" },
		{ .file = OPENSIGNALS(PLUX("EDA")), "no rows of 4 numbers" },
	};

	ASSERT_EACH(cases);
}

#define GRAPH(interval) "p1.acq\r\nRecording on: 2025-02-21 11:05:38.634\r\n" interval "\r\n"

START_TEST(acqknowledge_is_read_with_and_without_its_time_column)
{
	static const struct example cases[] = {
		{ .file = GRAPH(
			  "0.5 msec/sample") "2 channels\r\nECG100C\r\nmV\r\nEDA, Y, PPGED-R\r\nmicrosiemens\r\n"
					     "min\tCH1\tCH2\t\r\n\t2 samples\t2 samples\t\r\n0\t0.1\t5.5\t\r\n8.33333E-06\t0.2\t5.6\t\r\n",
		  "BIOPAC AcqKnowledge text 2000 Hz: 0=5.5 0.0005=5.6 end" },
		{ .file = GRAPH(
			  "250 \xb5sec/sample") "2 channels\r\nMarker\r\n\r\nGSR100C\r\n\xb5mho\r\n"
						"CH1\tCH3\t\r\n9000\t9000\t\r\n0\t5.5\t\r\n",
		  "4000 Hz: 0=5.5 end" },
		{ .file = GRAPH(
			  "1 kHz") "1 channels\r\nEDA\r\nmicrosiemens\r\nsec,CH2,\r\n,2 samples,\r\n0,5,\r\n0.001,6,\r\n",
		  "1000 Hz: 0=5 0.001=6 end" },
		{ .file = GRAPH(
			  "0,5 msec/sample") "1 channel\r\nEDA\r\nmicrosiemens\r\nCH2\r\n1 samples\r\n5,5\r\n",
		  "2000 Hz: 0=5.5 end" },
		{ .file = GRAPH(
			  "1 msec/sample") "1 channels\r\nEDA\r\nVolts\r\nCH2\r\n1 samples\r\n0.5\r\n",
		  "\"EDA Volts\" is not in a known unit" },
		{ .file = "time (s)\tEDA - GSR100C (microsiemens)\n0\t3\n0.000500004\t4\n",
		  "BIOPAC text 2000 Hz" },
	};

	ASSERT_EACH(cases);
}

START_TEST(consensys_is_read_with_any_separator_and_from_resistance)
{
	static const struct example cases[] = {
		{ .file = "\"sep=\t\"\nS_Timestamp_Unix_CAL\tS_GSR_Range_CAL\tS_GSR_Skin_Conductance_CAL\tS_GSR_Skin_Resistance_CAL\t\n"
			  "ms\tno_units\tuS\tkOhms\t\n1.6E12\t2.0\t2.5\t1\t\n1.60000000002E12\t2.0\t2.6\t1\t\n",
		  "Shimmer Consensys 50 Hz: 0=2.5 0.02=2.6 end" },
		{ .file = "\"sep=,\"\nS_TimestampSync_FormattedUnix_CAL,S_GSR_Skin_Resistance_UNCAL,S_GSR_Skin_Resistance_CAL,\n"
			  "yyyy/mm/dd hh:mm:ss.000,no_units,kOhms,\n2020/07/28 23:59:59.900,9,200,\n2020/07/29 00:00:00.000,9,-1,\n",
		  "Shimmer Consensys 10 Hz: 0=5 0.1=nan!1 end" },
		{ .file = "S_Timestamp_Unix_CAL,S_GSR_Skin_Resistance_CAL\n1600000000000,200\n1600000000100,250\n",
		  "10 Hz: 0=5 0.1=4 end" },
		{ .file = "GSR_Timestamp_Unix_CAL,GSR_Accel_LN_X_CAL,GSR_GSR_Skin_Resistance_CAL\n"
			  "ms,m/(s^2),kOhms\n0,9,200\n100,9,250\n",
		  "10 Hz: 0=5 0.1=4 end" },
		{ .file = "Shimmer\tShimmer\nTimestamp\tGSR\nCAL\tCAL\nmSecs\tkOhms\n0\t200\n100\t250\n",
		  "10 Hz: 0=5 0.1=4 end" },
	};

	ASSERT_EACH(cases);
}

START_TEST(e4_and_biosppy_state_their_rate)
{
	static const struct example cases[] = {
		{ .file = "1644829925.000000\n4.000000\n0.000000\n0.830302\n",
		  "Empatica E4 4 Hz: 0=0 0.25=0.830302 end" },
		{ .file = "Left wrist\n\n1644829925,000\n4,000\n0,000\n1,830\n",
		  "Empatica E4 4 Hz: 0=0 0.25=1.83 end" },
		{ .file = "2013-02-20 17:55:19\n4.0\n0.0\n0.5\n",
		  "Empatica E4 4 Hz: 0=0 0.25=0.5 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 62.50\n# Resolution:= 12\n# Labels:= EDA\n2048.0\n",
		  "BioSPPy text 62.5 Hz: 0=12.5 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 10.00\n# Data Type:= float64\n# Labels:= ECG\tEDA\n0.1\t6\n",
		  "10 Hz: 0=6 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 10.00\n# Resolution:= 12\n# Labels:= 0\n6.25\n",
		  " 0=6.25 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 10.00\n# Resolution:= 12\n# Labels:= EDA\n0.0\n6.25\n",
		  " 0=0 0.1=6.25 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 10.00\n# Resolution:= 12\n# Units:= nS\n# Labels:= EDA\n6250\n",
		  " 0=6.25 end" },
		{ .file = "# Simple Text Format\n# Sampling Rate (Hz):= 10.00\n# Labels:= ECG\n6\n",
		  "no column is named as EDA" },
	};

	ASSERT_EACH(cases);
}

START_TEST(plain_tables_agree_however_they_were_saved)
{
	static const char *const files[] = {
		"time,EDA\n0,5\n0.25,2.5\n",
		"Time (ms);Skin Conductance [\xc2\xb5S]\n0;5\n250;2,5\n",
		"t\tgsr_kOhm\n0\t200\n250\t400\n",
		"EDA (mS),timestamp\n0.005,1700000000.5\n0.0025,1700000000.75\n",
		"EDA (S),timestamp\n5e-6,1700000000000000\n2.5e-6,1700000000250000\n",
		"when,time,Resistance of skin (M\xce\xa9)\nx,12:59:59.9 PM,0.2\ny,1:00:00.15 PM,0.4\n",
		"time,eda\n2024-03-31T01:59:59.9+01:00,5\n2024-03-31T03:00:00.15+02:00,2.5\n",
		"time;eda\n59:59,9;5\n00:00,15;2,5\n",
		"EDA recording,\nSubject,12\nAge,30\n\ntime,eda\ns,uS\n0,5\n,\n0.25,2.5\n",
		"Recorded 2024-03-01 10:15:00\ntime,EDA\n0,5\n0.25,2.5\n",
		"Participant\n12\ntime,EDA\n0.0,5.0\n0.25,2.5\n",
		"Sampling rate: 4 Hz\n\"\"\n5\n2.5\n",
		"time,EDA\n-,-\n0,5\n0.25,2.5\n",
		"Sampling rate: 4 Hz\n\"\"\nEDA\n5\n2.5\n",
		"time,1,2,EDA\n0,0,0,5\n0.25,0,0,2.5\n",
		",time_s,EDA_Tonic,EDA_Clean,EDA_Raw,SCR_Peaks\n0,0,1,1,5,0\n1,0.25,1,1,2.5,0\n",
		"participant,attempt,time_s,raw,eda_us\nP1,1,-3,9,5\nP1,1,-2.75,9,2.5\n",
		"# Sampling rate: 4 Hz\nEDA\n5\n2,5\n",
		"Sample rate (Hz),4\nvalue\n5\n2.5\n",
	};

	for (size_t i = 0; i < COUNT_OF(files); i++)
		ck_assert_str_eq(imported(files[i], &(struct import_options){ 0 }),
				 "plain table 4 Hz: 0=5 0.25=2.5 end");
}

START_TEST(options_override_the_file)
{
	static const struct example cases[] = {
		{ .file = "5\n6\n", "2.5 Hz: 0=5 0.4=6 end", .options = { .rate_hz = 2.5 } },
		{ .file = "time,EDA\nx,5\nx,6\n", " 0=5 1=6 end", .options = { .rate_hz = 1 } },
		{ .file = "1,5\n2,6\n",
		  " 0=5 1=6 end",
		  .options = { .rate_hz = 1, .column = "2" } },
		{ .file = "EDA,Left Hand\n1,200\n",
		  " 0=5 end",
		  .options = { .rate_hz = 1, .column = "left_hand", .unit = "kohm" } },
	};

	ASSERT_EACH(cases);
}

START_TEST(missing_samples_keep_their_place_in_time)
{
	static const struct example cases[] = {
		{ .file = "EDA\n5\nNaN\n\"\"\n\n6\n",
		  " 0=5 1=nan 2=nan 3=6 end",
		  .options = { .rate_hz = 1 } },
		{ .file = "ECG,EDA\n1,\n1,5\n1\n1,6\n",
		  " 0=nan 1=5 2=nan 3=6 end",
		  .options = { .rate_hz = 1 } },
		{ .file = "time,EDA\n0,5\n0.1,5\n0.2,5\n9,6\n9.1,6\n",
		  "10 Hz: 0=5 0.1=5 0.2=5 9=6!4 9.1=6 end" },
	};

	ASSERT_EACH(cases);
}

START_TEST(doubt_is_a_message_that_names_the_mend)
{
	static const struct example cases[] = {
		{ .file = "EDA\n5\n",
		  "no sampling rate; give ,rate=HZ",
		  .options = { .prefix = "," } },
		{ .file = "a,b\n1,2\n",
		  "no column is named as EDA, GSR or skin conductance; choose one with --column=NAME or NUMBER from 1 a, 2 b" },
		{ .file = "a,b\n1,2\n", "no such column", .options = { .column = "c" } },
		{ .file = "5,1\n5,2\n",
		  "if its commas are decimal marks",
		  .options = { .rate_hz = 1 } },
		{ .file = "skin resistance\n200\n",
		  "such as --unit=kOhm",
		  .options = { .rate_hz = 1 } },
		{ .file = "EDA\n5\n",
		  "--unit=furlong is not known",
		  .options = { .rate_hz = 1, .unit = "furlong" } },
		{ .file = "EDA\n5\noops\n6\n",
		  "r.txt:3: \"oops\" in column 1 is not a number",
		  .options = { .rate_hz = 1 } },
		{ .file = "time,EDA\n0,5\n1,5\n2,5\n0,5\n", "r.txt:5: time goes back by 2 s" },
		{ .file = "time,EDA\n0,5\n1,5\n2,5\n1e30,5\n",
		  "r.txt:5: time is past the limit of 31 days" },
		{ .file = "EDA\n#DIV/0!\n6\n",
		  "r.txt:2: \"#DIV/0!\"",
		  .options = { .rate_hz = 1 } },
		{ .file = "ECG,EDA\n1,5\n1,6\nTotal:,11\n",
		  "r.txt:4: the row \"Total:\" is not a sample",
		  .options = { .rate_hz = 1 } },
		{ .file = "1644829925\n4\noops\n5\n", "r.txt:3: \"oops\"" },
		{ .file = "time,EDA\n0,5\n0,5\n", "does not advance" },
		{ .file = "time_s,EDA\n0,5\n10,5\n", "steps of over 2 s" },
		{ .file = "time,EDA\n1/2/2024 10:00,5\n1/2/2024 10:00,5\n",
		  "not a time with seconds" },
		{ .file = "time,EDA\n", "no header row with rows of numbers under it" },
	};

	ASSERT_EACH(cases);
	run_ok("sh -c '(echo time,EDA; seq -f %.0f,5 0 5000) > r.txt'");
	assert_contains(import_file(&(struct import_options){ 0 }), "seconds or milliseconds");
}

TEST_SUITE("import", opensignals_follows_its_header,
	   acqknowledge_is_read_with_and_without_its_time_column,
	   consensys_is_read_with_any_separator_and_from_resistance,
	   e4_and_biosppy_state_their_rate, plain_tables_agree_however_they_were_saved,
	   options_override_the_file, missing_samples_keep_their_place_in_time,
	   doubt_is_a_message_that_names_the_mend)
