#include "src/study/overview.h"

#include "src/session/event_words.h"
#include "src/study/ledger.h"
#include "src/study/orders.h"
#include "src/study/overview_parts.h"
#include "src/study/screening.h"

#include <sys/param.h>

const char *const column_titles[COLUMN_COUNT] = { "ID",	     "Stratum", "Screening", "Session",
						  "Visits",  "Missed",	"Next",	     "Due",
						  "Arm",     "Order",	"Forms",     "Deviations",
						  "Concerns" };

const struct digest *overview_digest(const struct overview *overview, const struct attempt *attempt)
{
	return &overview->digests[attempt - overview->roster.attempts.items];
}

const char *attempt_state_text(const struct attempt *attempt)
{
	static const char *const texts[OUTCOME_COUNT] = {
		[OUTCOME_INTERRUPTED] = "interrupted", [OUTCOME_COMPLETE] = "complete",
		[OUTCOME_AT_LIMIT] = "ended at limit", [OUTCOME_ENDED_EARLY] = "ended early",
		[OUTCOME_CANCELLED] = "cancelled",
	};

	return attempt->running ? "in session" : texts[attempt->outcome];
}

bool overview_hides_orders(const struct overview *overview)
{
	return overview->study->blind || (overview->study->protocol->arms && !overview->arms_shown);
}

static const struct attempt *attempt_to_show(const struct overview *overview,
					     const struct overview_row *row)
{
	const struct roster *roster = &overview->roster;
	const char *id = row->participant->id;
	int latest = row->attendance.latest;
	const struct attempt *real = roster_deciding_attempt(roster, id, false), *dry_run = NULL;

	for (const struct attempt *own = roster_first_attempt(roster, id); own; own = own->next) {
		if (own->running)
			return own;
		if (own->dry_run && own->outcome != OUTCOME_CANCELLED)
			dry_run = own;
	}
	if (overview_has_visits(overview))
		return latest ? row->attendance.visits[latest - 1].attempt : NULL;
	return real ? real : dry_run;
}

static void describe_participant(const struct overview *overview, struct overview_row *row)
{
	const struct participant *participant = row->participant;

	TEXT_SET(row->cells[COLUMN_ID], "%s", participant->id);
	TEXT_SET(row->cells[COLUMN_STRATUM], "%s", participant->stratum);
	row->screened_with_ours = screening_was_ours(overview->study, participant);
	if (participant->real && !overview_has_visits(overview))
		TEXT_SET(row->cells[COLUMN_SCREENING], "%s%s",
			 eligibility_names[participant->eligibility],
			 row->screened_with_ours ? OWN_MARK : "");
	row->state = eligibility_names[participant->eligibility];
}

static void describe_attempt(struct overview_row *row)
{
	const struct attempt *attempt = row->attempt;

	if (!attempt->dry_run || !row->participant->real)
		row->state = attempt->running ? "running" : outcome_names[attempt->outcome];
	TEXT_SET(row->cells[COLUMN_SESSION], "%s%s%s", attempt->dry_run ? "dry run: " : "",
		 attempt_state_text(attempt),
		 attempt->replaced && !attempt->dry_run ? ", replaced" : "");
	if (row->digest->state == DIGEST_KNOWN)
		TEXT_SET(row->cells[COLUMN_DEVIATIONS], "%d", row->digest->deviations);
}

/* What a trial has drawn for them, or "". */
static const char *drawn_order(const struct overview *overview, const char *id, bool dry_run)
{
	for (const struct attempt *own = roster_first_attempt(&overview->roster, id); own;
	     own = own->next)
		if (own->dry_run == dry_run && *own->order_text)
			return own->order_text;
	return "";
}

const char *overview_order(const struct overview *overview, const struct overview_row *row)
{
	if (overview_hides_orders(overview))
		return "";
	/* In preflight it could still be cancelled, and the order go to the next participant. */
	if (!study_is_trial(overview->study))
		return row->attempt && !row->attempt->running ? row->attempt->order_text : "";
	return drawn_order(overview, row->participant->id, row->rehearses);
}

/* The attempt on show or, with several visits, the one that counts at each. */
static const struct attempt *counted_attempt(const struct overview *overview,
					     const struct overview_row *row, int visit)
{
	return overview_has_visits(overview) ? row->attendance.visits[visit - 1].attempt
					     : row->attempt;
}

static void describe_forms(const struct overview *overview, struct overview_row *row)
{
	int open = 0;
	bool any = false, ours = false;

	for (int visit = 1; visit <= overview->study->protocol->visit_count; visit++) {
		const struct attempt *attempt = counted_attempt(overview, row, visit);
		const struct digest *digest = attempt ? overview_digest(overview, attempt) : NULL;

		if (!digest)
			continue;
		if (digest->open_forms)
			row->open_forms = attempt;
		if (digest->open_staff_forms)
			row->open_staff_forms = attempt;
		open += digest->open_forms + digest->open_staff_forms;
		any |= json_object_size(digest->administrations) > 0;
		ours |= json_array_size(digest->own_questions) > 0;
	}
	if (open)
		TEXT_SET(row->cells[COLUMN_FORMS], "%d to do", open);
	else if (any)
		TEXT_SET(row->cells[COLUMN_FORMS], "done");
	if (ours)
		TEXT_APPEND(row->cells[COLUMN_FORMS], OWN_MARK);
}

/* The row shows one attempt, but the concerns of all their attempts at that visit. */
static void describe_care(const struct overview *overview, struct overview_row *row)
{
	json_t *concerns = json_object();

	for (const struct attempt *own =
		     roster_first_attempt(&overview->roster, row->participant->id);
	     own; own = own->next)
		if (own->dry_run == row->attempt->dry_run && own->visit == row->attempt->visit)
			json_object_update(concerns, overview_digest(overview, own)->wellbeing);
	row->needs_care = json_object_size(concerns);
	if (row->needs_care)
		TEXT_SET(row->cells[COLUMN_CARE], "! ");
	digest_list_topics(concerns, row->cells[COLUMN_CARE], sizeof row->cells[COLUMN_CARE]);
	json_decref(concerns);
}

static void add_row(struct overview *overview, const struct participant *participant)
{
	struct overview_row row = { participant,
				    .rehearses = roster_rehearses(&overview->roster, participant) };
	enum column always = overview_has_visits(overview) ? COLUMN_NEXT : COLUMN_SESSION;

	row.attendance = roster_attendance(&overview->roster, participant->id, row.rehearses);
	row.attempt = attempt_to_show(overview, &row);
	describe_participant(overview, &row);
	if (row.attempt) {
		row.digest = overview_digest(overview, row.attempt);
		describe_forms(overview, &row);
		describe_care(overview, &row);
	}
	if (overview_has_visits(overview))
		overview_describe_visits(overview, &row);
	else if (row.attempt)
		describe_attempt(&row);
	if (!overview_has_visits(overview) && row.attendance.dropout) {
		row.state = "dropped_out";
		TEXT_SET(row.cells[COLUMN_SESSION], "dropped out");
	}
	TEXT_SET(row.cells[overview->study->protocol->arms ? COLUMN_ARM : COLUMN_ORDER], "%s",
		 order_words(overview_order(overview, &row)).text);
	for (enum column i = 0; i < COLUMN_COUNT; i++)
		if (*row.cells[i] || i == always)
			overview->widths[i] =
				MAX(overview->widths[i],
				    (int)MAX(strlen(row.cells[i]), strlen(column_titles[i])));
	overview->has_own_marks |= strstr(row.cells[COLUMN_SCREENING], OWN_MARK) ||
				   strstr(row.cells[COLUMN_NEXT], OWN_MARK) ||
				   strstr(row.cells[COLUMN_FORMS], OWN_MARK);
	ARRAY_PUSH(overview->rows, row);
}

static void count_completer(struct overview *overview, const struct participant *participant)
{
	const struct attempt *attempt =
		roster_deciding_attempt(&overview->roster, participant->id, false);
	const char *order = attempt && attempt_is_usable(attempt) ? attempt->order_text : "";

	if (study_is_trial(overview->study))
		order = drawn_order(overview, participant->id, false);
	ARRAY_EACH(balance, overview->balances)
		if (!*balance->stratum || strcmp(balance->stratum, participant->stratum) == 0)
			balance->completers += strcmp(balance->order, order) == 0;
}

static int compare_balances(const void *left, const void *right)
{
	return ((const struct balance *)right)->completers -
	       ((const struct balance *)left)->completers;
}

/* Named counts would give away the order of whoever completed last. */
static void blind_balances(struct overview *overview, int orders)
{
	for (size_t i = 0; i < overview->balances.count; i++)
		*overview->balances.items[i].order = '\0';
	for (size_t i = 0; i < overview->balances.count; i += orders)
		qsort(&overview->balances.items[i], orders, sizeof(struct balance),
		      compare_balances);
}

/* With fewer blocks than conditions, several rows of the square give the same order. */
static int add_balances(struct overview *overview, const char *stratum)
{
	const struct protocol *protocol = overview->study->protocol;
	size_t first = overview->balances.count;

	for (int row = 0; row < protocol_order_count(protocol); row++) {
		struct balance balance = { .stratum = stratum };
		size_t same = first;

		orders_text(overview->study, row, balance.order);
		while (same < overview->balances.count &&
		       strcmp(overview->balances.items[same].order, balance.order) != 0)
			same++;
		if (same == overview->balances.count)
			ARRAY_PUSH(overview->balances, balance);
	}
	return (int)(overview->balances.count - first);
}

static void tally_balance(struct overview *overview)
{
	const struct study *study = overview->study;
	int orders = add_balances(overview, study->stratum_count ? study->strata[0] : "");
	bool anyone = false;

	for (int i = 1; i < study->stratum_count; i++)
		add_balances(overview, study->strata[i]);
	ARRAY_EACH(participant, overview->roster.participants)
		count_completer(overview, participant);
	if (overview_hides_orders(overview))
		blind_balances(overview, orders);
	for (size_t i = 0; i < overview->balances.count; i++) {
		const struct balance *balance = &overview->balances.items[i];

		anyone |= balance->completers > 0;
		if (i % orders == 0 && *balance->stratum)
			TEXT_APPEND(overview->balance_text, "%s%s: ", i ? "; " : "",
				    balance->stratum);
		TEXT_APPEND(overview->balance_text, "%s%d%s%s", i % orders ? ", " : "",
			    balance->completers, *balance->order ? " with " : "",
			    order_words(balance->order).text);
	}
	if (overview_hides_orders(overview) && anyone)
		TEXT_APPEND(overview->balance_text, " (which is which is hidden)");
	else if (overview_hides_orders(overview))
		TEXT_SET(overview->balance_text, "nobody yet");
}

static void add_count(json_t *counts, const char *name, json_int_t count)
{
	if (count)
		json_object_set_new(
			counts, name,
			json_integer(count + json_integer_value(json_object_get(counts, name))));
}

static void tally_administrations(struct overview *overview)
{
	const char *name;
	json_t *count;

	overview->administrations = json_object();
	ARRAY_EACH(row, overview->rows)
		add_count(overview->administrations, "fsq",
			  row->participant->eligibility != ELIGIBILITY_UNSCREENED &&
				  !row->screened_with_ours);
	for (size_t i = 0; i < overview->roster.attempts.count; i++)
		json_object_foreach(overview->digests[i].administrations, name, count)
			add_count(overview->administrations, name, json_integer_value(count));
}

static void clear_derived(struct overview *overview)
{
	free(overview->rows.items);
	free(overview->balances.items);
	free(overview->notices.items);
	json_decref(overview->administrations);
	*overview = (struct overview){ overview->study,
				       overview->roster,
				       .digests = overview->digests,
				       .unblindings = overview->unblindings,
				       .arms_shown = overview->arms_shown,
				       .unfinished_withdrawals = overview->unfinished_withdrawals };
}

/* Works out all that follows from the roster and the digests. */
static void derive(struct overview *overview)
{
	struct flow flow = roster_flow(&overview->roster);

	clear_derived(overview);
	overview->flow = flow;
	overview->today = calendar_day(study_now(overview->study));
	TEXT_SET(overview->flow_text,
		 "%d screened, %d excluded, %d run, %d unfinished, %d done, %d withdrawn",
		 flow.screened, flow.excluded, flow.run, flow.stopped, flow.usable, flow.withdrawn);
	ARRAY_EACH(participant, overview->roster.participants)
		add_row(overview, participant);
	overview_add_notices(overview);
	if (study_is_trial(overview->study))
		overview_sum_up_visits(overview);
	tally_balance(overview);
	tally_administrations(overview);
}

bool overview_read(struct study *study, struct overview *overview, struct error *err)
{
	*overview = (struct overview){ .study = study, .unblindings = json_array() };
	if (!roster_read(study, &overview->roster, err) ||
	    !study_read_unblindings(study, overview->unblindings, err) ||
	    !ledger_count(study, "SELECT count(*) FROM pending WHERE action = 'withdraw'", NULL,
			  &overview->unfinished_withdrawals, err))
		return false;
	overview->digests = digests_recall(study, &overview->roster);
	derive(overview);
	return true;
}

bool overview_catch_up(struct overview *overview, int64_t deadline_ns)
{
	if (!digests_refresh(overview->study, &overview->roster, overview->digests, deadline_ns))
		return false;
	derive(overview);
	return true;
}

bool overview_show_arms(struct overview *overview, struct error *err)
{
	if (!overview->study->protocol->arms)
		return reject(err, "this study has no arms");
	if (overview->study->blind)
		return reject(
			err,
			"this study is blind, so only an export, analysis or report with --unblind shows the arms");
	overview->arms_shown = true;
	derive(overview);
	return true;
}

void overview_clear(struct overview *overview)
{
	clear_derived(overview);
	digests_free(overview->digests, overview->roster.attempts.count);
	roster_clear(&overview->roster);
	json_decref(overview->unblindings);
	*overview = (struct overview){ 0 };
}
