/* A checked protocol file. It owns all its strings. */
#pragma once

#include "src/base/settings.h"
#include "src/base/text.h"
#include "src/protocol/agent_list.h"
#include "src/protocol/design.h"
#include "src/protocol/spider.h"
#include "src/signal/tracker.h"

#define MAX_PHASES 32
#define MAX_TARGETS 16
#define MAX_FORMS 16
#define MAX_VISITS 24
#define MAX_RUNGS (MAX_ATTRIBUTES * (MAX_VALUES - 1))
#define MAX_SUDS 100
#define NO_SUDS (-1)
#define NO_TARGET (-1)
#define SHA256_HEX_SIZE 65

struct target {
	int level;
	int64_t duration_ns; /* a whole number of steps */
};

/* Names of instruments. */
struct form_list {
	int count;
	const char *names[MAX_FORMS];
};

enum phase_kind {
	PHASE_RELAX,
	PHASE_BLOCK,	   /* a spider, under one of the conditions */
	PHASE_CALIBRATION, /* a spider that steps up, to find this person's ceiling */
};

struct phase {
	enum phase_kind kind;
	const char *scene;
	int64_t duration_ns;
	bool baseline, skippable;
	bool suds; /* the slider is on screen */
	int block; /* PHASE_BLOCK: how many came before it; otherwise -1 */
	int target_count;
	struct target targets[MAX_TARGETS];
	int until_suds;		      /* PHASE_CALIBRATION ends early at this rating */
	struct form_list forms_after; /* given before the next phase */
};

/* One occasion on which a participant comes in. */
struct planned_visit {
	const char *name;
	int day;	 /* intended, counted from the participant's first visit */
	int window_days; /* it is on time this many days either side */
	bool has_phases; /* otherwise it is only forms */
	struct form_list forms_before, forms_after; /* the participant's */
	struct form_list staff_forms;
};

/* An agent by name, or a lab's own program. */
struct condition {
	const char *name;
	const char *command; /* NULL for a built-in agent */
	int64_t deadline_ns;
};

struct rl_settings {
	double epsilon, learning_rate, discount;
	bool rehearse;
};

struct ladder_settings {
	int rung_count; /* 0 for the default hierarchy */
	struct spider rungs[MAX_RUNGS];
	int64_t rung_ns; /* 0 to advance by the rating */
	int margin_suds;
	double fall_share;
};

struct protocol {
	struct settings *file; /* its path and text */
	char sha256[SHA256_HEX_SIZE];
	const char *name;
	const char *stimulus; /* the scene of every phase but relax: "spider" */
	int64_t step_ns, window_ns;
	int64_t invite_ns; /* a rating is invited this long before each step ends; 0 for never */
	struct attributes attributes;

	struct {
		double ceiling_us, min_span_us;
		double min_valid_share; /* of a window, and of the baseline */
		double post_hoc_top;
	} scale;
	struct {
		double level;
		int suds, alarm_suds;
		int64_t hold_ns, bad_signal_ns, unwatched_ns;
	} stop;
	struct signal_rules signal;

	struct rl_settings rl;
	struct spider rules[2 * MAX_LEVEL + 1]; /* wanted at level - target + MAX_LEVEL */
	struct spider fixed;
	struct {
		int tolerance_suds;
	} titrate;
	struct ladder_settings ladder;

	int condition_count;
	struct condition conditions[MAX_CONDITIONS];
	bool arms; /* each participant has one condition, for every block of every visit */
	struct design design;
	int visit_count; /* 1 if the file lists none */
	struct planned_visit visits[MAX_VISITS];

	/* The rest is of one visit. */
	int visit;		      /* from 1 */
	int phase_count, block_count; /* both 0 if it is only forms */
	struct phase phases[MAX_PHASES];
	struct form_list forms_before, forms_after, staff_forms;
};

/* Which condition each block takes, as indexes into the protocol's conditions. */
struct order {
	int count;
	int conditions[MAX_PHASES];
};

extern const struct setting protocol_schema[];

/*
 * These three give the first visit. Where there is no such file, NAME, NAME.cfg and
 * protocols/NAME.cfg are a shipped protocol.
 */
struct protocol *protocol_load(const char *path, struct error *err);
/* `path` is only for messages. */
struct protocol *protocol_parse(const char *path, const char *text, struct error *err);
/* The paper's. */
struct protocol *protocol_load_default(struct error *err);
/* These two give a new protocol, with the phases and forms of that visit. */
struct protocol *protocol_parse_visit(const char *path, const char *text, int visit,
				      struct error *err);
struct protocol *protocol_for_visit(const struct protocol *protocol, int visit, struct error *err);
void protocol_free(struct protocol *protocol);

/* Tells `warn` of each setting that is seldom meant, with its mend. */
void protocol_review(const struct protocol *protocol,
		     void (*warn)(void *context, const char *caution), void *context);

/* In a trial, an arm or an order is drawn once for a person, and nobody is replaced. */
static inline bool protocol_is_trial(const struct protocol *protocol)
{
	return protocol->arms || protocol->visit_count > 1;
}

/* The first visit with phases, from 1. */
static inline int protocol_first_session(const struct protocol *protocol)
{
	int visit = 1;

	while (visit < protocol->visit_count && !protocol->visits[visit - 1].has_phases)
		visit++;
	return visit;
}

/* The index of the phase that gives the floor. The visit must have phases. */
int protocol_baseline(const struct protocol *protocol);
/* Whether any phase has the slider on screen. */
bool protocol_collects_suds(const struct protocol *protocol);
/* The most SUDs that an agent may aim at, well short of the alarm and the stop. */
int protocol_highest_goal(const struct protocol *protocol);
/* NO_TARGET outside a block. */
int phase_target(const struct phase *phase, int64_t elapsed_ns);

/*
 * The rows of a balanced Latin square (Williams 1949): 2 for two conditions, 6 for three. With
 * arms, a row for each condition.
 */
int protocol_order_count(const struct protocol *protocol);
struct order protocol_order(const struct protocol *protocol, int row);
/* As in "rl,rules", which is how orders are stored. */
#define ORDER_TEXT_SIZE (MAX_PHASES * NAME_SIZE)
char *order_to_text(const struct protocol *protocol, const struct order *order, char *text);
bool order_from_text(const struct protocol *protocol, const char *text, struct order *order);
/* The one place where "first" and "second" become conditions. `block` counts from 0. */
const char *order_condition(const struct protocol *protocol, const struct order *order, int block);
