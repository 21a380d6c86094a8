#include "ui/summary.h"

#include "agents/ratings.h"
#include "src/study/quality.h"
#include "src/study/roster.h"
#include "src/study/wellbeing.h"
#include "ui/dialog.h"
#include "ui/names.h"
#include "ui/widgets.h"

#define LABEL_COLUMNS 14
#define LINE_SIZE 400

/* A label, and text that wraps beside it. Without text it is a heading. */
struct line {
	enum style style;
	char label[2 * NAME_SIZE];
	char text[LINE_SIZE];
	char when[NAME_SIZE]; /* of the last score in the text */
};

struct summary {
	struct recorded_session *session;
	ARRAY(struct line) lines;
};

enum {
	CLOSE,
	HELP
};

static const struct binding bindings[] = {
	{ PRESS_UP, NO_COMMAND, "Scroll", "Scroll: read to the end", "↑↓" },
	{ PRESS_ENTER, CLOSE, "Close", "Close the summary; p on the home screen opens it again" },
	{ PRESS_ESCAPE, CLOSE },
	{ 'q', CLOSE },
	{ '?', HELP, "Help" },
	{ 0 },
};

static const char about[] =
	"✓ is fine, ! needs you to act, and ? is not known, so ask. Read the part on the "
	"participant while they are still here. Under Blocks, the level and SUDs are averages. "
	"A prorated score is worked out from the items that were answered.";

static const struct {
	enum style style;
	const char *text, *in_trial;
} outcomes[OUTCOME_COUNT] = {
	[OUTCOME_COMPLETE] = { STYLE_GOOD_BANNER, "Complete" },
	[OUTCOME_AT_LIMIT] = { STYLE_WARNING_BANNER,
			       "Ended at the limit: this is a result, and nobody replaces them",
			       "Ended at the limit: this is a result, and it counts as done" },
	[OUTCOME_ENDED_EARLY] = { STYLE_WARNING_BANNER,
				  "Ended early: the data are kept. Run them again, or enrol a replacement",
				  "Ended early: the data are kept, and it can be repeated" },
	[OUTCOME_INTERRUPTED] = { STYLE_WARNING_BANNER,
				  "Interrupted: the data are kept. Run them again, or enrol a replacement",
				  "Interrupted: the data are kept, and it can be repeated" },
	[OUTCOME_CANCELLED] = { STYLE_WARNING_BANNER,
				"Cancelled before the start: it does not count as a session" },
};

static struct line *add_line(struct summary *summary, enum style style, const char *label)
{
	ARRAY_PUSH(summary->lines, (struct line){ .style = style });
	struct line *line = &summary->lines.items[summary->lines.count - 1];

	TEXT_SET(line->label, "%s", label);
	return line;
}

static void add_remarks(struct summary *summary, const char *heading, const char *const *labels,
			const struct remark *remarks, int count)
{
	size_t first = summary->lines.count;

	for (int i = 0; i < count; i++) {
		if (!*remarks[i].text)
			continue;
		if (summary->lines.count == first)
			add_line(summary, STYLE_HEADING, heading);
		struct line *line =
			add_line(summary, remarks[i].concern ? STYLE_WARNING : STYLE_PLAIN, "");

		TEXT_SET(line->label, "%s %s", remark_sign(&remarks[i]), labels[i]);
		TEXT_SET(line->text, "%s", remarks[i].text);
	}
}

static void add_assessments(struct summary *summary)
{
	struct wellbeing wellbeing =
		wellbeing_assess(summary->session, fsq_reference_read(summary->session));
	struct quality quality = quality_assess(summary->session);

	add_remarks(summary,
		    wellbeing.concerns ? "The participant: see to each ! before they leave"
				       : "The participant",
		    wellbeing_topic_labels, wellbeing.remarks, WELLBEING_TOPIC_COUNT);
	add_remarks(summary, "The data", quality_topic_labels, quality.findings,
		    QUALITY_TOPIC_COUNT);
}

/* In the order that they came, with any that the operator set. */
static void describe_targets(const struct recorded_session *session, int phase, struct line *line)
{
	bool told[MAX_LEVEL + 1] = { false };

	ARRAY_EACH(second, session->history.seconds) {
		int target = second->target;

		if (second->phase != phase || !second_counts(session, second) || target < 0 ||
		    target > MAX_LEVEL || told[target])
			continue;
		struct phase_totals totals = total_phase(session, phase, target);

		TEXT_APPEND(line->text, "%s", strchr(line->text, '\n') ? "; " : "\n");
		if (block_of_phase(session, phase)->steering == STEERS_BY_RATINGS)
			TEXT_APPEND(line->text, "target SUDs %g:",
				    ratings_goal(session->recording->protocol, target));
		else
			TEXT_APPEND(line->text, "target %d:", target);
		if (totals.measured_s)
			TEXT_APPEND(line->text, " level %.1f,", totals.level / totals.measured_s);
		if (totals.rated_s)
			TEXT_APPEND(line->text, " SUDs %.0f", totals.suds / totals.rated_s);
		else
			TEXT_APPEND(line->text, " no SUDs");
		told[target] = true;
	}
}

static void add_block(struct summary *summary, const struct recorded_block *block)
{
	const struct phase *phase = &summary->session->recording->protocol->phases[block->phase];
	int seconds = total_phase(summary->session, block->phase, NO_TARGET).seconds;
	struct line *line = add_line(summary, STYLE_PLAIN, "");

	TEXT_SET(line->label, "  Block %d", phase->block + 1);
	if (!seconds) {
		TEXT_SET(line->text, "not reached");
		return;
	}
	TEXT_SET(line->text, "%s of %s", widget_clock(seconds).text,
		 widget_clock(clock_seconds(phase->duration_ns)).text);
	if (seconds > clock_seconds(phase->duration_ns) + 1)
		TEXT_APPEND(line->text, " (an interrupted step begins again)");
	if (!*block->condition)
		return;
	/* A blind assessor is sent here to see what needs care. */
	if (!summary->session->recording->protocol->arms)
		TEXT_APPEND(line->text, " under %s", name_method(block->condition));
	describe_targets(summary->session, block->phase, line);
}

static void add_blocks(struct summary *summary)
{
	int count = summary->session->recording->protocol->block_count;

	if (count)
		add_line(summary, STYLE_HEADING, "Blocks");
	for (int i = 0; i < count; i++)
		add_block(summary, &summary->session->blocks[i]);
}

/* Says when the form was given, unless that is simply after the session. */
static void separate_scores(const struct protocol *protocol, const struct row_key *key,
			    struct line *line)
{
	char when[NAME_SIZE];

	if (key->block == NO_BLOCK)
		TEXT_SET(when, "%s", name_occasion(protocol, key->occasion).text);
	else
		TEXT_SET(when, "block %d", key->block + 1);
	if (strcmp(when, line->when) == 0)
		TEXT_APPEND(line->text, ", ");
	else if (*line->when || key->block != NO_BLOCK || key->which != FORMS_CLOSING)
		TEXT_APPEND(line->text, "%s%s: ", *line->when ? "; " : "", when);
	TEXT_SET(line->when, "%s", when);
}

/* A scale's name is made for a column's heading. */
static struct plain_name name_scale(const struct scale *scale)
{
	struct plain_name name;

	TEXT_SET(name.text, "%s", scale->name);
	text_replace(name.text, '_', ' ');
	if (strcmp(scale->name, "peak_suds") == 0)
		TEXT_SET(name.text, "highest SUDs");
	return name;
}

static void describe_score(const struct score_row *row, struct line *line)
{
	if (isnan(row->score.value))
		TEXT_APPEND(line->text, "%s missing", name_scale(row->scale).text);
	else
		TEXT_APPEND(line->text, "%s %.5g%s%s", name_scale(row->scale).text,
			    round(100 * row->score.value) / 100,
			    score_is_stand_in(row) ? STAND_IN_MARK : "",
			    row->score.flagged ? " (prorated)" : "");
}

/* An instrument has one line, however often it was given. */
static struct line *line_of(struct summary *summary, size_t first, const struct row_key *key)
{
	char label[NAME_SIZE];

	TEXT_SET(label, "  %s", key->instrument);
	for (size_t i = first; i < summary->lines.count; i++)
		if (strcmp(summary->lines.items[i].label, label) == 0)
			return &summary->lines.items[i];
	struct line *line = add_line(summary, STYLE_PLAIN, label);

	/* One form can hold another, as the closing form holds a stai6. */
	TEXT_SET(line->text, "%s\n",
		 strcmp(key->instrument, key->source->name) == 0
			 ? name_title(key->source).text
			 : name_title_in(NULL, key->instrument).text);
	return line;
}

static void add_scores(struct summary *summary)
{
	const struct form_rows *forms = &summary->session->rows;
	size_t first = summary->lines.count;
	bool any_stands_in = false;

	if (forms->scores.count)
		add_line(summary, STYLE_HEADING, "Scores: ? explains each");
	ARRAY_EACH(score, forms->scores) {
		struct line *line = line_of(summary, first, &score->key);

		separate_scores(summary->session->recording->protocol, &score->key, line);
		describe_score(score, line);
		any_stands_in |= score_is_stand_in(score) && !isnan(score->score.value);
	}
	if (any_stands_in)
		text_format(add_line(summary, STYLE_DIM, "")->text, LINE_SIZE, STAND_IN_NOTE);
}

struct extent {
	int rows;	    /* that all the lines need */
	int concerns_below; /* that end past the bottom of the area */
};

static struct extent draw_lines(const struct summary *summary, struct rect area, int first)
{
	int row = -first, concerns_below = 0;

	ARRAY_EACH(line, summary->lines) {
		struct rect rest = area;

		draw_text(rect_row(area, row), line->style, "%s", line->label);
		rect_take_top(&rest, row);
		rect_take_left(&rest, LABEL_COLUMNS);
		row += *line->text ? draw_scrolled(rest, line->style, line->text, MAX(-row, 0)) : 1;
		concerns_below += line->style == STYLE_WARNING && row > area.height;
	}
	return (struct extent){ row + first, concerns_below };
}

/* A trial replaces nobody. */
static const char *describe_outcome(const struct recording *recording)
{
	const struct protocol *protocol = recording->protocol;
	enum outcome outcome = recording->outcome;

	if (!protocol->phase_count && outcome == OUTCOME_INTERRUPTED)
		return "Not finished: the answers are kept, and the forms go on from there";
	return protocol_is_trial(protocol) && outcomes[outcome].in_trial
		       ? outcomes[outcome].in_trial
		       : outcomes[outcome].text;
}

static struct rect draw_frame(const struct recording *recording, struct rect screen)
{
	const struct protocol *protocol = recording->protocol;
	struct attempt attempt = { .visit = recording->identity.visit,
				   .number = recording->identity.attempt };
	char title[128];

	TEXT_SET(title, "Summary of %s, %s", recording->identity.participant,
		 attempt_title(protocol, &attempt).text);
	widget_title_bar(&screen, title, recording->identity.dry_run ? "DRY RUN" : "");
	keys_draw_bar(&screen, bindings);

	struct rect banner = rect_take_top(&screen, 1);

	draw_fill(banner, outcomes[recording->outcome].style, " ");
	draw_centered(banner, outcomes[recording->outcome].style, "%s",
		      describe_outcome(recording));
	return screen;
}

/* It says what each score is, once. */
static void show_help(struct terminal *terminal, const struct summary *summary)
{
	char *text = xasprintf("%s\n", about);

	ARRAY_EACH(score, summary->session->rows.scores) {
		char *longer = xasprintf("%s\n%s %s: %s", text, score->key.instrument,
					 name_scale(score->scale).text, score->scale->description);

		if (*score->scale->description && !strstr(text, longer + strlen(text))) {
			free(text);
			text = longer;
		} else {
			free(longer);
		}
	}
	dialog_help_on(summary->session->recording->protocol->phase_count ? TOPIC_SESSION
									  : TOPIC_OTHER,
		       terminal, "Summary", bindings, text);
	free(text);
}

static void browse(struct terminal *terminal, const struct summary *summary)
{
	for (int first = 0;;) {
		struct rect area =
			draw_frame(summary->session->recording, terminal_begin(terminal));
		struct rect foot = rect_inset(rect_take_bottom(&area, 1), 1, 0);
		struct extent extent = draw_lines(summary, rect_inset(area, 1, 0), first);

		if (extent.concerns_below)
			draw_text(foot, STYLE_WARNING, "↓ %d more marked ! below",
				  extent.concerns_below);
		else if (first + area.height < extent.rows)
			draw_text(foot, STYLE_DIM, "↓ more below");
		widget_scroll_bar(rect_take_right(&area, 1), first, extent.rows);
		terminal_flush(terminal);

		int key = terminal_wait(terminal, NEVER_NS, NULL, 0);

		if (press_leaves(key) || keys_find(bindings, key) == CLOSE)
			return;
		if (keys_find(bindings, key) == HELP)
			show_help(terminal, summary);
		keys_scroll(key, &first, extent.rows, area.height);
	}
}

bool summary_show(struct terminal *terminal, const char *recording_path, struct error *err)
{
	struct summary summary = { recorded_session_open(recording_path, NULL, err) };

	if (!summary.session)
		return false;
	recorded_session_blind(summary.session);
	add_assessments(&summary);
	add_blocks(&summary);
	add_scores(&summary);
	browse(terminal, &summary);
	free(summary.lines.items);
	recorded_session_close(summary.session);
	return true;
}
