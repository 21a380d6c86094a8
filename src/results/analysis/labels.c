/* What a reader is shown in place of names. */
#include "src/results/analysis/findings.h"

#include <ctype.h>
#include <strings.h>

const char *condition_label(const char *name)
{
	static const char *const labels[BUILT_IN_AGENT_COUNT] = {
		[BUILT_IN_rl] = "Q-learning (rl)", [BUILT_IN_rules] = "Rules",
		[BUILT_IN_bayes] = "Bayes",	   [BUILT_IN_staircase] = "Staircase",
		[BUILT_IN_manual] = "Manual",	   [BUILT_IN_fixed] = "Fixed",
		[BUILT_IN_titrate] = "Titrate",	   [BUILT_IN_ladder] = "Ladder",
		[BUILT_IN_felt] = "Felt",
	};
	int agent = text_find(name, protocol_agent_names, BUILT_IN_AGENT_COUNT);

	return agent >= 0 && labels[agent] ? labels[agent] : name;
}

static void spell_initials(char *text)
{
	static const char *const known[] = { "SUDs", "VR" };

	for (char *word = text; *word; word += strspn(word, " ")) {
		size_t size = strcspn(word, " ");

		for (size_t i = 0; i < COUNT_OF(known); i++)
			if (size == strlen(known[i]) && strncasecmp(word, known[i], size) == 0)
				memcpy(word, known[i], size);
		word += size;
	}
}

struct label label_of_name(const char *name)
{
	struct label label = { "" };

	for (const char *at = name; *at; at++) {
		bool begins_number =
			at > name && isdigit((unsigned char)*at) && isalpha((unsigned char)at[-1]);

		TEXT_APPEND(label.text, "%s%c", begins_number ? " " : "", *at == '_' ? ' ' : *at);
	}
	spell_initials(label.text);
	*label.text = (char)toupper((unsigned char)*label.text);
	return label;
}

const char *joint(size_t index, size_t count)
{
	return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

bool label_is_initials(const char *label)
{
	return label[0] && isupper((unsigned char)label[1]);
}

struct label visit_label(const struct protocol *protocol, int visit)
{
	return label_of_name(protocol->visits[visit - 1].name);
}

struct label occasion_label(const char *occasion)
{
	struct label label = label_of_name(occasion);

	if (strncmp(occasion, "phase_", strlen("phase_")) == 0)
		TEXT_SET(label.text, "After phase %s", occasion + strlen("phase_"));
	else if (strcmp(occasion, "staff") == 0)
		TEXT_SET(label.text, "By staff");
	return label;
}

const char *variable_label(const struct variable *variable)
{
	return variable->question ? variable->question->label
				  : figure_kinds[variable->figure].label;
}

/* The console names a target by its rating. */
static struct label target_label(const struct variable *variable)
{
	struct cell cell = cell_of(variable->condition, ffs((int)variable->targets) - 1);
	struct label label;

	TEXT_SET(label.text, "Target %d", cell.target);
	if (figure_is_rated(variable->figure))
		TEXT_APPEND(label.text, " (SUDs %g)",
			    trace_goal(TRACE_SUDS, variable->dataset->protocol, cell));
	return label;
}

struct label group_label(const struct comparison *comparison, int group)
{
	const struct variable *variable = &comparison->groups[group];
	const struct dataset *visit = variable->dataset;
	struct label label;

	switch (comparison->contrast) {
	case CONTRAST_TARGETS:
		return target_label(variable);
	case CONTRAST_RELAX:
		return label_of_name(variable->scope == SCOPE_RELAX ? "relax"
								    : visit->protocol->stimulus);
	case CONTRAST_BASELINE:
		if (question_is_early(visit, variable->question))
			return label_of_name("baseline");
		return visit->visit ? visit_label(visit->protocol, visit->visit)
				    : occasion_label(variable->question->occasion);
	default:
		TEXT_SET(label.text, "%s", condition_label(variable->condition));
		return label;
	}
}
