#include "tests/support/lab.h"

#include <stdlib.h>

START_TEST(a_real_recording_drives_a_short_protocol)
{
	const char *recording = real_data_path("recordings/plain_pictures_100hz.csv");

	run_ok(format("spiderlab init study --protocol %s",
		      source_path("tests/fixtures/short.cfg")));
	run_ok(format(
		"spiderlab run P1 --study study --headless --speed max --vr sim --sensor file:%s,rate=100",
		recording));
	run_ok("spiderlab replay P1 --verify --study study");
	ck_assert_str_eq(
		lab_query(
			"SELECT count(*), min(result), max(result), count(DISTINCT spider) > 3 FROM steps"),
		"16|measured|measured|1\n");
	/* The session starts within half a second, so its seconds are the file's first 26 or so. */
	ck_assert_double_eq_tol(
		strtod(lab_query("SELECT avg(eda_us) FROM seconds"), NULL),
		strtod(run_ok(format(
			       "awk -F, 'NR > 21 && NR <= 2621 { s += $2 } END { print s / 2600 }' %s",
			       recording)),
		       NULL),
		0.02);
}

TEST_SUITE("a real recording", a_real_recording_drives_a_short_protocol)
