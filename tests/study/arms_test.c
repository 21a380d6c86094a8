/* Drawing arms, and planning visits, in the ledger alone. */
#include "src/study/attendance.h"
#include "src/study/ledger.h"
#include "src/study/visit_plan.h"
#include "src/study/withdraw.h"
#include "tests/support/process.h"

#include <sys/param.h>

enum {
	INTAKE = 1,
	FIRST,
	SECOND,
	POST
};

static struct error err;

static struct study *new_trial(const char *folder, uint64_t seed)
{
	assert_ok(study_create(folder, source_path("tests/fixtures/trial.cfg"), seed, &err));
	struct study *study = study_open(folder, &err);

	assert_ok(study &&
		  database_execute(study->ledger,
				   "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY", &err));
	return study;
}

static struct participant screen(struct study *study, const char *id, int total)
{
	struct participant participant;

	assert_ok(study_enrol(study, id, true, &participant, &err) &&
		  study_set_fsq(study, &participant, "1-7", total, total, &err));
	return participant;
}

static struct attempt attend(struct study *study, const char *id, int visit, enum outcome outcome)
{
	struct attempt attempt;

	assert_ok(study_turn_to_visit(study, visit, &err) &&
		  study_begin_attempt(study, id, false, &attempt, &err) &&
		  study_finish_attempt(study, &attempt, outcome, &err));
	return attempt;
}

static int draw(struct study *study, const char *id, enum outcome outcome)
{
	return attend(study, id, FIRST, outcome).order.conditions[0];
}

/* A digit for each person. One transaction saves a sync for each. */
static const char *arms_of(const char *folder, uint64_t seed, int people, enum outcome outcome)
{
	struct study *study = new_trial(folder, seed);
	char *digits = keep(xcalloc(people + 1, 1));

	assert_ok(ledger_begin(study, &err));
	for (int i = 0; i < people; i++)
		digits[i] = (char)('0' + draw(study, format("%s%d", folder, i), outcome));
	assert_ok(ledger_end(study, true, &err));
	study_close(study);
	return digits;
}

START_TEST(arms_come_from_blocks_of_varying_size_and_stay_balanced)
{
	const char *arms = arms_of("a", 1, 90, OUTCOME_COMPLETE);
	int counts[3] = { 0 }, level_at_threes = 0, widest = 0;

	for (int i = 0; arms[i]; i++) {
		counts[arms[i] - '0']++;
		int spread = MAX(MAX(counts[0], counts[1]), counts[2]) -
			     MIN(MIN(counts[0], counts[1]), counts[2]);

		widest = MAX(widest, spread);
		level_at_threes += i % 3 == 2 && !spread;
	}
	ck_assert_int_le(widest, 3);
	/* Blocks of three would be level all 30 times, and blocks of nine at least 10. */
	ck_assert_int_lt(level_at_threes, 27);
	ck_assert_int_ge(level_at_threes, 10);
}

START_TEST(the_list_follows_the_seed_and_nobody_is_replaced)
{
	const char *arms = arms_of("a", 1, 12, OUTCOME_COMPLETE);

	ck_assert_str_eq(arms_of("b", 1, 12, OUTCOME_ENDED_EARLY), arms);
	ck_assert_str_eq(arms_of("c", 1, 12, OUTCOME_CANCELLED), arms);
	ck_assert_str_ne(arms_of("d", 2, 12, OUTCOME_COMPLETE), arms);

	struct study *study = new_trial("e", 1);
	struct roster roster;
	int withdrawn[3] = { 0 };

	for (int i = 0; i < 6; i++) {
		ck_assert_int_eq(draw(study, format("P%d", i), OUTCOME_COMPLETE), arms[i] - '0');
		json_t *copies = json_object();

		assert_ok(study_erase(study, format("P%d", i), true, copies, &err));
		json_decref(copies);
		withdrawn[arms[i] - '0']++;
	}
	assert_ok(roster_read(study, &roster, &err));
	ck_assert_mem_eq(roster.withdrawn_from_arm, withdrawn, sizeof withdrawn);
	roster_clear(&roster);
	study_close(study);
}

START_TEST(an_arm_is_drawn_at_the_first_session_and_never_again)
{
	struct study *study = new_trial("s", 1);

	ck_assert_str_eq(attend(study, "A", INTAKE, OUTCOME_COMPLETE).arm, "");
	struct attempt cancelled = attend(study, "A", FIRST, OUTCOME_CANCELLED);

	ck_assert_str_eq(cancelled.arm,
			 study->protocol->conditions[cancelled.order.conditions[0]].name);
	for (int i = 0; i < 4; i++)
		draw(study, format("B%d", i), OUTCOME_COMPLETE);
	for (int visit = FIRST; visit <= POST; visit++) {
		struct attempt attempt = attend(study, "A", visit, OUTCOME_COMPLETE);

		ck_assert_str_eq(attempt.arm, cancelled.arm);
		ck_assert_int_eq(attempt.number, visit == FIRST ? 2 : 1);
	}
	draw(study, "C", OUTCOME_CANCELLED);
	ck_assert(!study_erase(study, "C", false, NULL, &err));
	study_close(study);

	run_ok(format("sed -i 's/\"%s\"/\"rules\"/' s/protocol.cfg", cancelled.arm));
	study = study_open("s", &err);
	assert_ok(study && study_turn_to_visit(study, SECOND, &err));
	ck_assert(!study_begin_attempt(study, "A", false, &cancelled, &err));
	assert_contains(err.message, "no longer has the arm that A was given");
	study_close(study);
}

START_TEST(each_stratum_is_balanced_and_is_fixed_by_the_draw)
{
	struct study *study = new_trial("s", 3);
	int counts[2][3] = { 0 };
	struct participant participant = screen(study, "A", 30);

	study->stratum_count = 2;
	study->strata[0] = "mild";
	study->strata[1] = "severe";
	attend(study, "A", INTAKE, OUTCOME_COMPLETE);
	assert_ok(study_set_stratum(study, &participant, "mild", &err) &&
		  study_set_stratum(study, &participant, "severe", &err));
	counts[1][draw(study, "A", OUTCOME_CANCELLED)]++;
	ck_assert(!study_set_stratum(study, &participant, "mild", &err));

	assert_ok(ledger_begin(study, &err));
	for (int i = 0; i < 60; i++) {
		int stratum = i % 3 == 0, *own = counts[stratum];

		participant = screen(study, format("P%d", i), 30);
		assert_ok(study_set_stratum(study, &participant, study->strata[stratum], &err));
		own[draw(study, participant.id, OUTCOME_COMPLETE)]++;
		ck_assert(abs(own[0] - own[1]) <= 3 && abs(own[1] - own[2]) <= 3 &&
			  abs(own[0] - own[2]) <= 3);
	}
	assert_ok(ledger_end(study, true, &err));
	study_close(study);
}

static struct visit_plan plan(struct study *study, int visit)
{
	struct visit_plan made;

	assert_ok(study_plan_visit(study, "a", visit, false, &made, &err));
	return made;
}

static void assert_refused(struct study *study, int visit, const char *why)
{
	ck_assert(!study_plan_visit(study, "a", visit, false, &(struct visit_plan){ 0 }, &err));
	assert_contains(err.message, why);
}

START_TEST(eligibility_and_consent_come_before_the_draw)
{
	struct study *study = new_trial("s", 1);

	assert_refused(study, NEXT_VISIT, "is unscreened");
	study->screening.include_from = 30;
	struct participant excluded = screen(study, "A", 29);

	ck_assert(!study_set_absence(study, &excluded, ALL_VISITS, "no time", &err));
	assert_refused(study, NEXT_VISIT, "is excluded");
	screen(study, "A", 30);
	ck_assert(plan(study, NEXT_VISIT).needs_consent && !plan(study, NEXT_VISIT).draws);
	assert_refused(study, FIRST, "has not had intake");
	attend(study, "A", INTAKE, OUTCOME_COMPLETE);
	ck_assert(!plan(study, NEXT_VISIT).needs_consent && plan(study, NEXT_VISIT).draws);
	screen(study, "A", 59);
	assert_refused(study, NEXT_VISIT, "is excluded");
	ck_assert_int_eq(study_judge_total(study, 29, 31), ELIGIBILITY_UNDECIDED);
	study_close(study);
}

static enum timing timing_on(struct study *study, int day)
{
	struct roster roster;

	assert_ok(roster_read(study, &roster, &err));
	struct attendance attendance = roster_attendance(&roster, "A", false);
	enum timing timing = attendance_timing(&attendance, study->protocol, attendance.next,
					       calendar_day(time(NULL)) + day);

	roster_clear(&roster);
	return timing;
}

START_TEST(a_visit_is_early_due_or_overdue_by_the_day_of_the_first)
{
	struct study *study = new_trial("s", 1);

	setenv("TZ", format("NOON%d", (int)(time(NULL) % DAY_S / 3600) - 12), true);
	tzset();
	screen(study, "A", 30);
	ck_assert_int_eq(timing_on(study, 0), TIMING_ANY);
	attend(study, "A", INTAKE, OUTCOME_COMPLETE);
	assert_contains(plan(study, NEXT_VISIT).caution, "It is 7 days early");
	study->time_shift_s = (time_t)13 * DAY_S;
	ck_assert_str_eq(plan(study, NEXT_VISIT).caution, "");
	attend(study, "A", FIRST, OUTCOME_COMPLETE);
	assert_contains(plan(study, NEXT_VISIT).caution, "A has had first today");
	ck_assert_int_eq(timing_on(study, 11), TIMING_EARLY);
	ck_assert_int_eq(timing_on(study, 12), TIMING_DUE);
	ck_assert_int_eq(timing_on(study, 16), TIMING_DUE);
	ck_assert_int_eq(timing_on(study, 17), TIMING_OVERDUE);
	study_close(study);
}

START_TEST(visits_go_in_order_and_a_miss_or_a_dropout_can_be_taken_back)
{
	struct study *study = new_trial("s", 1);
	struct participant a = screen(study, "A", 30);

	ck_assert(!study_set_absence(study, &a, INTAKE, "ill", &err));
	attend(study, "A", INTAKE, OUTCOME_COMPLETE);
	assert_refused(study, INTAKE, "to correct an answer");
	assert_refused(study, SECOND, "has not had first");
	ck_assert(!study_set_absence(study, &a, FIRST, "  ", &err));
	assert_ok(study_set_absence(study, &a, FIRST, "ill", &err));
	ck_assert_int_eq(plan(study, NEXT_VISIT).visit, SECOND);
	assert_contains(plan(study, FIRST).caution, "recorded as missed");
	assert_ok(study_set_absence(study, &a, FIRST, NULL, &err));

	attend(study, "A", FIRST, OUTCOME_INTERRUPTED);
	assert_contains(plan(study, NEXT_VISIT).caution, "did not finish first");
	assert_contains(plan(study, SECOND).caution, "has not finished first");
	attend(study, "A", FIRST, OUTCOME_COMPLETE);
	ck_assert(!study_set_absence(study, &a, FIRST, "ill", &err));
	assert_contains(plan(study, FIRST).caution, "the first counts");

	assert_ok(study_set_absence(study, &a, ALL_VISITS, "no time", &err));
	assert_refused(study, NEXT_VISIT, "has dropped out");
	assert_refused(study, SECOND, "has dropped out");
	ck_assert_int_eq(plan(study, POST).visit, POST);
	assert_ok(study_set_absence(study, &a, ALL_VISITS, NULL, &err));
	attend(study, "A", SECOND, OUTCOME_AT_LIMIT);
	assert_refused(study, FIRST, "too late for first");
	attend(study, "A", POST, OUTCOME_COMPLETE);
	assert_refused(study, NEXT_VISIT, "no visit left");
	study_close(study);
}

START_TEST(without_arms_a_person_keeps_their_order_and_is_not_replaced)
{
	write_file(
		"p.cfg",
		"name = \"twice\"; conditions = [\"rl\", \"rules\"]; visits = ("
		"{ name = \"a\"; day = 0; questionnaires = [\"fsq\"]; },"
		"{ name = \"b\"; day = 7; phases = ({ scene = \"relax\"; duration_s = 60; baseline = true; },"
		"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 40; }); },"
		"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 40; }); }); });");
	assert_ok(study_create("s", "p.cfg", 1, &err));
	struct study *study = study_open("s", &err);
	int a = draw(study, "A", OUTCOME_ENDED_EARLY);

	ck_assert_int_eq(draw(study, "B", OUTCOME_COMPLETE), !a);
	struct attempt later = attend(study, "A", 2, OUTCOME_COMPLETE);

	ck_assert(later.order.count == 2 && later.order.conditions[0] == a);
	ck_assert_str_eq(later.arm, "");
	study_close(study);
	assert_contains(run_ok("spiderlab status --study s"),
			"1 with rl then rules, 1 with rules then rl");
}

TEST_SUITE("arms", arms_come_from_blocks_of_varying_size_and_stay_balanced,
	   the_list_follows_the_seed_and_nobody_is_replaced,
	   an_arm_is_drawn_at_the_first_session_and_never_again,
	   each_stratum_is_balanced_and_is_fixed_by_the_draw,
	   eligibility_and_consent_come_before_the_draw,
	   a_visit_is_early_due_or_overdue_by_the_day_of_the_first,
	   visits_go_in_order_and_a_miss_or_a_dropout_can_be_taken_back,
	   without_arms_a_person_keeps_their_order_and_is_not_replaced)
