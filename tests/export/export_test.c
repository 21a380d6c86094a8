#include "src/base/channel.h"
#include "src/base/files.h"
#include "src/base/table_reader.h"
#include "src/study/record/recording.h"
#include "tests/analysis/made.h"

#include <signal.h>
#include <unistd.h>
#include <zlib.h>

#define EXPORT "spiderlab export --study study --out out"
#define NOTE "=1+1, \"quoted\" <script>"
#define RUN_1 "out/sub-p1/beh/sub-p1_task-spider_run-1_"

/* P1 crashed once, after a gap of 3 s in the signal, and then completed; so did P-2. */
static void make_sessions(void)
{
	made_study();
	struct made *made = made_begin("P1");

	made_live(made, MADE_RELAX_S, 5, 5);
	rig_do(made_rig(made), INPUT_NOTE, NOTE);
	made_live(made, 10, 6, 20);
	made_live(made, 3, NAN, NO_SUDS);
	made_live(made, 12, 6, NO_SUDS);
	rig_do(made_rig(made), INPUT_STOP, NULL);
	rig_do(made_rig(made), INPUT_LIFT, NOTE);
	made_save(made);
	made_complete("P1", 20, 60);
	made_complete("P-2", 30, 80);
}

static const char *first_line(const char *path)
{
	const char *text = read_file(path);

	return format("%.*s", (int)strcspn(text, "\n"), text);
}

static int count_lines(const char *path, const char *pattern)
{
	return (int)strtol(run(format("grep -cE '%s' %s", pattern, path)).out, NULL, 10);
}

START_TEST(csv_has_the_fixed_columns_and_every_attempt)
{
	static const char *const headers[][2] = {
		{ "samples", "time_s,raw,eda_us," },
		{ "seconds", "time_s,scene,condition,target,eda_us,scl_us,level,suds,valid," },
		{ "steps", "time_s,condition,target,level,reward,locomotion,movement,closeness,"
			   "largeness,hairiness,color," },
		{ "events", "time_s,event,detail," },
		{ "answers", "instrument,occasion,condition,item,value," },
		{ "scores", "instrument,occasion,condition,scale,value," },
	};

	make_sessions();
	run_ok(EXPORT " --format csv");
	for (size_t i = 0; i < COUNT_OF(headers); i++)
		assert_contains(format("^%s$", first_line(format("out/%s.csv", headers[i][0]))),
				format("^participant,attempt,%s", headers[i][1]));
	assert_contains(read_file("out/samples.csv"), "\nP1,1,-0.9,500,5,0,0\n");
	ck_assert_int_eq(count_lines("out/samples.csv", "^P1,1,"), (1 + 52) * MADE_RATE_HZ);
	assert_contains(read_file("out/seconds.csv"), "\nP1,2,69,spider,rl,7,9,9,2.666667,60,1,");
	assert_contains(read_file("out/seconds.csv"), "\nP1,1,42,spider,rl,3,,,,20,0,");
	assert_contains(read_file("out/steps.csv"),
			"\nP1,2,30,rl,3,1,0.75385,0,0,0,0,0,0,measured");
	ck_assert_int_eq(count_lines("out/steps.csv", "^P1,2,"), 8);
	assert_contains(read_file("out/sessions.csv"), "\nP1,1,interrupted,0,");
	assert_contains(read_file("out/participants.csv"),
			"\nP1,2,\"rl,rules\",complete,0,0,5,32.5,");
	ck_assert_int_eq(count_lines("out/participants.csv", "^P"), 2);
	assert_contains(read_file("out/events.csv"),
			",note,\"'=1+1, \"\"quoted\"\" <script>\",0,20,note,0\n");
}

/* Every row is as wide as the header and a dry run's, and the dictionary has every column. */
static void check_table(const char *name, const char *dictionary)
{
	struct error err;
	struct table *table = table_open(format("out/%s", name), &err);
	int rows = 0;

	assert_ok(table && table_find_header(table, NULL, NULL, "", &err));

	const struct table_row *header = table_header(table);
	int dry_run = table_column(header, "dry_run");

	ck_assert_int_ge(dry_run, 0);
	for (int i = 0; i < header->count; i++) {
		ck_assert_int_eq(table_column(header, header->cells[i]), i);
		assert_contains(dictionary, format("\n%s,%s,", name, header->cells[i]));
	}
	for (const struct table_row *row; (row = table_next(table)); rows++)
		if (row->count != header->count || strcmp(row->cells[dry_run], "1") != 0)
			ck_abort_msg("%s:%ld is ragged", name, row->line);
	assert_ok(table_ok(table, &err));
	ck_assert_int_gt(rows, 0);
	table_close(table);
}

START_TEST(dry_runs_are_flagged_described_and_kept_apart)
{
	static const char *const names[] = { "samples", "seconds", "steps",    "events",
					     "answers", "scores",  "sessions", "participants" };

	made_study();
	run_ok("spiderlab simulate study --study study --participants 2");
	assert_contains(run(EXPORT).err, "0 real sessions");
	ck_assert_int_eq(count_lines("out/seconds.csv", "."), 1);
	run_fails(EXPORT "2 --format bids", 2, "add --dry-runs");

	run_ok(EXPORT " --dry-runs --force");
	for (size_t i = 0; i < COUNT_OF(names); i++)
		check_table(format("%s.csv", names[i]), read_file("out/dictionary.csv"));
	assert_contains(first_line("out/participants.csv"), ",stai6_total_after_rules,");
	assert_contains(read_file("out/dictionary.csv"), "item stai6_1)");

	run_ok(EXPORT " --dry-runs --force --format bids");
	ck_assert(!file_exists("out/seconds.csv"));
	assert_contains(read_file("out/dataset_description.json"), "DRY RUNS");
	assert_contains(first_line("out/phenotype/stai6.tsv"), "\ttotal_after_rl\t");
	ck_assert_ptr_null(strstr(first_line("out/phenotype/experience.tsv"), "insect_features"));
}

START_TEST(screening_answers_belong_to_no_attempt)
{
	made_study();
	run_ok("spiderlab screen S1 --study study --answers 7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7");
	run_ok(EXPORT);
	assert_contains(read_file("out/scores.csv"), "\nS1,,fsq,screening,,total,126,");
	ck_assert_int_eq(count_lines("out/answers.csv", "^S1,,fsq,screening,,fsq_[0-9]+,7,"), 18);
}

START_TEST(nothing_is_overwritten_unasked_and_force_takes_only_an_export)
{
	made_study();
	run_ok("mkdir out");
	run_ok(EXPORT "/");
	run_fails(EXPORT, 2, "add --force");
	write_file("out/analysis.R", "mine");
	run_fails(EXPORT " --force", 2, "analysis.R is not part of the earlier export");
	ck_assert_str_eq(read_file("out/analysis.R"), "mine");
	run_ok("sh -c 'rm out/analysis.R; touch out/*'");
	run_ok(EXPORT " --force");
	write_file("out/participants.csv", "mine");
	run_fails(EXPORT " --force", 2, "participants.csv was edited");
	ck_assert_str_eq(read_file("out/participants.csv"), "mine");
	run_fails("spiderlab export --study study --out study --force", 2, "is not an export");
	run_fails("spiderlab export --study study --out made.cfg --force", 2, "is not an export");
	run_fails("spiderlab export --study study --out . --force", 2, "folder of its own");
	run_fails("spiderlab export --study study", 2, "needs --out");
	run_fails(EXPORT " --format xls", 2, "csv or bids");
	ck_assert(file_exists("study/ledger.sqlite") && file_exists("made.cfg"));
}

START_TEST(a_read_only_study_can_be_exported)
{
	const char *heeding_modes = geteuid() ? "" : "setpriv --bounding-set -dac_override";

	make_sessions();
	run_ok("chmod -R a-w study");
	ck_assert_int_ne(run(format("%s touch study/x", heeding_modes)).status, 0);
	struct result result = run(format("%s " EXPORT, heeding_modes));

	run_ok("chmod -R u+w study");
	ck_assert_msg(result.status == 0, "%s", result.err);
	assert_contains(read_file("out/steps.csv"), "P1,1,");
}

START_TEST(a_failed_export_leaves_the_earlier_one_and_nothing_else)
{
	make_sessions();
	run_ok(EXPORT);
	const char *before = read_file("out/seconds.csv");

	made_complete("P3", 1, 2);
	run_fails("sh -c 'trap \"\" XFSZ; ulimit -f 128; exec " EXPORT " --force'", 1,
		  "File too large; nothing was exported");
	ck_assert_int_eq(run("sh -c 'ulimit -c 0; ulimit -f 128; exec " EXPORT " --force'").status,
			 128 + SIGXFSZ);
	/* The leak checker cannot work under strace. */
	run_fails("strace -E ASAN_OPTIONS=detect_leaks=0 -o /dev/null -e inject=fsync:error=EIO"
		  " -P \"$PWD/.out.spiderlab-draft/new/steps.csv\" " EXPORT " --force",
		  1, "steps.csv: Input/output error; nothing was exported");
	ck_assert_str_eq(read_file("out/seconds.csv"), before);
	ck_assert(!file_exists(".out.spiderlab-draft"));
}

struct physio {
	double rate_hz, start_s;
	ARRAY(double) values; /* of the first column */
};

static struct physio read_physio(const char *stem)
{
	const json_t *sidecar = results_of(format("cat %s.json", stem));
	struct physio physio = { number_in(sidecar, "SamplingFrequency"),
				 .start_s = number_in(sidecar, "StartTime") };
	gzFile file = gzopen(format("%s.tsv.gz", stem), "r");
	char line[128];

	ck_assert(file && !gzdirect(file));
	while (gzgets(file, line, sizeof line)) {
		size_t columns = 1;
		double value = NAN;

		for (const char *at = line; *at; at++)
			columns += *at == '\t';
		line[strcspn(line, "\t\n")] = '\0';
		ck_assert(columns == json_array_size(json_object_get(sidecar, "Columns")) &&
			  (strcmp(line, "n/a") == 0 || text_to_number(line, &value)));
		ARRAY_PUSH(physio.values, value);
	}
	gzclose(file);
	keep((char *)physio.values.items);
	return physio;
}

static double physio_at(const struct physio *physio, double time_s)
{
	size_t row = lround((time_s - physio->start_s) * physio->rate_hz);

	ck_assert(physio->values.items && row < physio->values.count);
	return physio->values.items[row];
}

START_TEST(bids_signals_line_up_with_the_events_across_a_gap)
{
	make_sessions();
	run_ok(EXPORT " --format bids");

	struct physio eda = read_physio(RUN_1 "recording-eda_physio");
	struct physio suds = read_physio(RUN_1 "recording-suds_physio");
	ck_assert_double_eq(eda.rate_hz, MADE_RATE_HZ);
	ck_assert_int_eq(eda.values.count, (intmax_t)(1 + 55) * MADE_RATE_HZ);
	ck_assert_int_eq(suds.values.count, 55);
	assert_contains(read_file(RUN_1 "events.tsv"), "\n30\t10\tspider\tn/a\trl\t3\t");
	ck_assert_double_eq(physio_at(&eda, 30), 5);
	ck_assert_double_eq(physio_at(&eda, 30.1), 5.05);
	ck_assert_double_eq(physio_at(&suds, 29), 5);
	ck_assert_double_eq(physio_at(&suds, 30), 20);
	ck_assert_double_eq(physio_at(&eda, 40), 6);
	ck_assert(isnan(physio_at(&eda, 40.1)) && isnan(physio_at(&eda, 43)));
	ck_assert_double_eq(physio_at(&eda, 43.1), 6);
}

START_TEST(bids_gives_the_measured_rate_of_a_device_that_drifts)
{
	struct error err;

	made_study();
	made_complete("P1", 20, 60);
	sqlite3 *db = database_open("study/sessions/P1/attempt-1.sqlite", &recording_format,
				    DATABASE_OPEN, &err);
	assert_ok(db && database_execute(db, "UPDATE streams SET rate_hz = 10.02", &err));
	sqlite3_close(db);
	run_ok(EXPORT " --format bids");

	struct physio eda = read_physio("out/sub-p1/beh/sub-p1_task-spider_recording-eda_physio");
	ck_assert_double_eq_tol(eda.rate_hz, MADE_RATE_HZ, 1e-9);
	ck_assert_int_eq(eda.values.count, (intmax_t)(1 + 120) * MADE_RATE_HZ);
}

START_TEST(bids_has_runs_for_repeats_and_no_free_text)
{
	make_sessions();
	run_ok(EXPORT " --format bids");
	assert_contains(read_file("out/sub-p1/sub-p1_scans.tsv"),
			"run-1_events.tsv\tinterrupted\t0");
	assert_contains(read_file("out/sub-p1/sub-p1_scans.tsv"), "run-2_events.tsv\tcomplete\t1");
	ck_assert(file_exists("out/sub-p2/beh/sub-p2_task-spider_events.tsv"));
	ck_assert_int_eq(count_lines("out/participants.tsv", "^sub-"), 2);
	ck_assert_int_eq(count_lines("out/phenotype/stai6.tsv", "^sub-p[12]\tn/a\t"), 2);
	ck_assert_int_eq(count_lines(RUN_1 "events.tsv", "\t\t|\t$"), 0);
	assert_contains(read_file(RUN_1 "events.tsv"), "\n30\t0\tnote\tn/a\t");
	ck_assert_int_eq(run("grep -r script out --include=*.tsv").status, 1);

	run_ok(EXPORT "2 --format bids");
	run_ok("diff -r out out2");
}

TEST_SUITE("export", csv_has_the_fixed_columns_and_every_attempt,
	   dry_runs_are_flagged_described_and_kept_apart, screening_answers_belong_to_no_attempt,
	   nothing_is_overwritten_unasked_and_force_takes_only_an_export,
	   a_read_only_study_can_be_exported,
	   a_failed_export_leaves_the_earlier_one_and_nothing_else,
	   bids_signals_line_up_with_the_events_across_a_gap,
	   bids_gives_the_measured_rate_of_a_device_that_drifts,
	   bids_has_runs_for_repeats_and_no_free_text)
