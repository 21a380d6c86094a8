#include "src/study/quality.h"
#include "tests/support/forms.h"

static struct error err;

/* 20 s of relax at 5 µS, then 80 s with a spider, in which SCL rises 2 µS and SUDs rise too. */
static struct history good_history(void)
{
	struct history history = { 0 };

	history_add_event(&history, &(struct event){ .time_ns = -SECOND_NS, .kind = EVENT_STOP });
	history_add_event(&history, &(struct event){ .kind = EVENT_START });
	history_add_second(&history, &(struct second){ -SECOND_NS, STATE_PREFLIGHT, .scl_us = NAN,
						       .suds = NO_SUDS });
	for (int i = 0; i < 100; i++)
		history_add_second(&history,
				   &(struct second){ i * SECOND_NS, STATE_RUNNING,
						     .exposing = i >= 20, .scl_us = i < 50 ? 5 : 7,
						     .suds = i < 20 ? NO_SUDS : i, .valid = true });
	for (int i = 0; i < 3; i++)
		history_add_step(&history,
				 &(struct step){ i, .shown_ns = (10 + 10 * i * i) * MILLISECOND_NS,
						 .result = STEP_MEASURED });
	return history;
}

static struct quality assess(struct history *history, const char *forms)
{
	const char *protocol =
		format("phases = ({ scene = \"relax\"; duration_s = 20; baseline = true; },"
		       "{ scene = \"spider\"; targets = ({ level = 3; duration_s = 80; }); });"
		       "name = \"t\"; conditions = [\"rl\"]; questionnaires = [%s];",
		       forms);
	struct recording *recording = recording_open(forms_record_session(protocol, "rl", 2), &err);
	struct quality quality;

	assert_ok(recording && quality_assess(recording, history, &quality, &err));
	recording_close(recording);
	history_clear(history);
	return quality;
}

static void assert_concern(const struct quality *quality, enum quality_topic topic,
			   const char *words)
{
	ck_assert(quality->findings[topic].concern);
	assert_contains(quality->findings[topic].text, words);
}

START_TEST(a_good_session_raises_no_concern_whatever_happened_in_preflight)
{
	struct history history = good_history();
	struct quality quality = assess(&history, "");

	ck_assert_int_eq(quality.concerns, 0);
	ck_assert_double_eq(quality.valid_percent, 100);
	ck_assert_double_eq(quality.rise_us, 2);
	ck_assert_double_eq(quality.delay_median_ms, 20);
	ck_assert_double_eq(quality.delay_max_ms, 50);
}

START_TEST(each_fault_is_named)
{
	struct history history = good_history();

	for (int i = 0; i < 100; i++) {
		struct second *second = &history.seconds.items[1 + i];

		second->valid = i < 60 || i >= 72;
		second->scl_us = second->valid ? 9 - 0.03 * i : NAN;
		second->suds = NO_SUDS;
	}
	history.steps.items[2].shown_ns = 400 * MILLISECOND_NS;
	history_add_event(&history, &(struct event){ 60 * SECOND_NS, .kind = EVENT_GAP });
	history_add_event(&history, &(struct event){ 70 * SECOND_NS, .kind = EVENT_STOP });
	history_add_event(&history, &(struct event){ 99 * SECOND_NS, .kind = EVENT_END });
	history_add_event(&history, &(struct event){ 99 * SECOND_NS, .kind = EVENT_DEVIATION });
	history_add_event(&history, &(struct event){ 99 * SECOND_NS, .kind = EVENT_STOP });
	struct quality quality = assess(&history, "\"ssq\", \"fsq\"");

	assert_concern(&quality, QUALITY_SIGNAL, "88 % valid, lost for 12 s at most, 1 gap");
	assert_concern(&quality, QUALITY_RESPONSE, "none: SCL rose only 0.00");
	assert_concern(&quality, QUALITY_SUDS, "never touched");
	assert_concern(&quality, QUALITY_ANSWERS, "2 forms not finished");
	assert_concern(&quality, QUALITY_LINK, "400 ms at worst");
	assert_concern(&quality, QUALITY_CONDUCT, "1 stop, 1 deviation");
}

START_TEST(a_slider_that_was_set_once_is_pointed_out)
{
	struct history history = good_history();

	for (size_t i = 0; i < history.seconds.count; i++)
		history.seconds.items[i].suds = 50;
	struct quality quality = assess(&history, "");

	assert_concern(&quality, QUALITY_SUDS, "always the same");
}

START_TEST(an_empty_session_is_not_called_good)
{
	struct quality quality = assess(&(struct history){ 0 }, "");

	assert_concern(&quality, QUALITY_SIGNAL, "never ran");
	assert_concern(&quality, QUALITY_RESPONSE, "nothing was measured");
}

TEST_SUITE("quality", a_good_session_raises_no_concern_whatever_happened_in_preflight,
	   each_fault_is_named, a_slider_that_was_set_once_is_pointed_out,
	   an_empty_session_is_not_called_good)
