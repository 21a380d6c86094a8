/* The methods section's account of the conditions, and of the safety rules that bound them. */
#include "agents/ratings.h"
#include "src/base/channel.h"
#include "src/results/report/methods.h"

#define STUDY_CITED "Mahmoudi-Nejad et al. (2024)"

static bool has_own(const struct protocol *protocol, const char *setting)
{
	return config_setting_get_member(settings_root(protocol->file), setting);
}

static void write_learning(const struct page *page, const struct rl_settings *rl)
{
	page_write(page,
		   ", after " STUDY_CITED ", with an exploration rate of %g, a learning rate of %g "
		   "and a discount of %g. It %s from remembered levels between steps",
		   rl->epsilon, rl->learning_rate, rl->discount,
		   rl->rehearse ? "also learned" : "did not learn");
}

static void write_ladder(const struct page *page, const struct ladder_settings *ladder)
{
	if (ladder->rung_ns)
		page_write(page, ", with %g s on each rung", clock_seconds(ladder->rung_ns));
	else
		page_write(page, ", moving on as the ratings allowed");
}

static void write_fixed(const struct page *page, const struct protocol *protocol)
{
	for (int i = 0; i < protocol->attributes.count; i++) {
		const struct attribute *attribute = &protocol->attributes.items[i];

		page_write(page, "%s", i ? "; " : " (");
		page_words(page, attribute->name);
		page_write(page, ": %s", attribute->values[protocol->fixed.values[i]]);
	}
	page_write(page, ")");
}

/* A source is cited only where the protocol left its figures as they are. */
static void write_particulars(const struct page *page, const struct described *study, int agent)
{
	const struct protocol *protocol = study->protocol;

	if (agent == BUILT_IN_rl)
		write_learning(page, &protocol->rl);
	if (agent == BUILT_IN_rules)
		page_write(page, has_own(protocol, "rules") ? ". The table was this protocol's own"
							    : ". The table was that of " STUDY_CITED
							      ", after Kritikos et al. (2021)");
	if (agent == BUILT_IN_felt)
		page_write(page, study->used_heart ? ", skin conductance and heart rate"
						   : " and skin conductance");
	if (agent == BUILT_IN_bayes || agent == BUILT_IN_felt)
		page_write(
			page, ". Its first guess at how much each attribute is feared came from %s",
			has_own(protocol, "attributes") ? "the protocol" : "Lindner et al. (2019)");
	if (agent == BUILT_IN_felt && study->current && study->blocks > 1 &&
	    (protocol->arms || protocol->condition_count == 1))
		page_write(
			page,
			". It began each later block from what it had learned of the participant, allowing that their fear might have changed");
	if (agent == BUILT_IN_titrate)
		page_write(page, ", by more than %d SUDs", protocol->titrate.tolerance_suds);
	if ((agent == BUILT_IN_felt || agent == BUILT_IN_titrate) && study->current)
		page_write(
			page,
			". A step up was taken back at once if a rating came in %d or more SUDs above the target",
			TAKE_BACK_SUDS);
	if ((agent == BUILT_IN_felt || agent == BUILT_IN_titrate) && study->avoids_alarm)
		page_write(
			page,
			". If a step up brought the rating to the alarm, no stimulus that matched or exceeded that one in every attribute was chosen again in that block");
	if (agent == BUILT_IN_ladder)
		write_ladder(page, &protocol->ladder);
	if (agent == BUILT_IN_fixed)
		write_fixed(page, protocol);
}

static void write_condition(const struct page *page, const struct described *study,
			    const struct condition *condition)
{
#define AGENT_DESCRIPTION(name, description) description,
	static const char *const descriptions[] = { BUILT_IN_AGENTS(AGENT_DESCRIPTION) };
	int agent = text_find(condition->name, protocol_agent_names, BUILT_IN_AGENT_COUNT);

	page_write(page, "<p><i>%s.</i> The stimulus %s", condition_label(condition->name),
		   condition->command ? "was chosen by a program of the lab's own"
				      : descriptions[agent]);
	if (!condition->command)
		write_particulars(page, study, agent);
	page_write(page, ".</p>\n");
}

/* Writes the words after the names of the conditions that steer so, if there are any. */
static void write_steered(const struct page *page, const struct protocol *protocol,
			  enum steering steering, const char *words)
{
	int count = 0;

	for (int i = 0; i < protocol->condition_count; i++)
		count += condition_steering(&protocol->conditions[i]) == steering;
	for (int i = 0, written = 0; i < protocol->condition_count; i++) {
		if (condition_steering(&protocol->conditions[i]) != steering)
			continue;
		page_write(page, written ? "" : "<p>Under ");
		page_write(page, "%s%s", joint(written, count),
			   condition_label(protocol->conditions[i].name));
		if (++written == count)
			page_write(page, ", %s.</p>\n", words);
	}
}

void write_conditions(const struct page *page, const struct described *study)
{
	const struct protocol *protocol = study->protocol;
	char words[LABEL_SIZE];

	page_write(page, "<h3>%s</h3>\n", protocol->arms ? "Arms" : "How the stimulus was chosen");
	for (int i = 0; i < protocol->condition_count; i++)
		write_condition(page, study, &protocol->conditions[i]);
	TEXT_SET(
		words,
		"a target was a level of skin conductance, and a step was judged by the mean of its last %g s",
		clock_seconds(protocol->window_ns));
	write_steered(page, protocol, STEERS_BY_LEVEL, words);
	TEXT_SET(
		words,
		"a target stood for ten times its value in SUDs, up to %g, and not for a level of skin conductance",
		ratings_goal(protocol, MAX_LEVEL));
	write_steered(page, protocol, STEERS_BY_RATINGS, words);
}

static bool has_manual(const struct protocol *protocol)
{
	for (int i = 0; i < protocol->condition_count; i++)
		if (condition_steering(&protocol->conditions[i]) == STEERS_BY_HAND)
			return true;
	return false;
}

static void write_restraints(const struct page *page, const struct described *study)
{
	if (study->restrained < study->sessions)
		page_write(page, " In %d of the %d sessions, safety", study->restrained,
			   study->sessions);
	else
		page_write(page, " Safety");
	page_write(
		page,
		" rules could overrule any choice of stimulus. It could not grow more intense "
		"while the skin's signal was invalid or falling as if an electrode were coming loose, "
		"or while the level or the rating was at its limit. No "
		"stimulus was shown again that matched or exceeded, in every attribute, one that "
		"had led to a stop, unless the operator allowed it again.");
	if (!study->rated)
		return;
	if (!page->dataset->dry_run)
		page_write(
			page,
			" Nor could it grow while a rating was awaited. One was asked for if the "
			"first step of a rated block had brought none, or if the stimulus had "
			"gone %d steps up since the last.",
			OUTDATING_RISES);
	page_write(page, " From a rating of %d (the alarm), it was lowered at each step%s.",
		   study->protocol->stop.alarm_suds,
		   has_manual(study->protocol) ? ", unless the therapist overruled that" : "");
}

void write_overruled(const struct page *page)
{
	const json_t *rows = json_object_get(page->results, "overruled");
	size_t count = json_array_size(rows);

	for (size_t i = 0; i < count; i++) {
		const json_t *row = json_array_get(rows, i);

		if (i == 0)
			page_write(page, "<p>Over the whole study, safety rules overruled ");
		page_write(page, "%s%g of %g decisions under %s", joint(i, count),
			   row_number(row, "overruled"), row_number(row, "decisions"),
			   message_text(row, "condition_label"));
	}
	if (count > 0)
		page_write(page, ".</p>\n");
}

void write_safety(const struct page *page, const struct described *study)
{
	const struct protocol *protocol = study->protocol;

	page_write(
		page,
		"<h3>Safety</h3>\n<p>The participant and the operator could stop the exposure at "
		"any time. It stopped by itself after %g s at a level of %g",
		clock_seconds(protocol->stop.hold_ns), protocol->stop.level);
	if (study->rated)
		page_write(page, " or a rating of %d", protocol->stop.suds);
	page_write(page, ".");
	if (study->restrained)
		write_restraints(page, study);
	page_write(page, "</p>\n");
}
