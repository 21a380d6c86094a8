/* What the parts of the methods section share. */
#pragma once

#include "src/results/analysis/findings.h"
#include "src/results/report/page.h"

/* One protocol file, and the sessions that ran under it. */
struct described {
	const struct protocol *protocol;
	struct protocol *visits[MAX_VISITS];
	int people, sessions, blinded, typed_ceilings;
	int blocks;	/* over all its visits */
	int restrained; /* sessions with the rules that can overrule an agent */
	bool current, avoids_alarm, rated, rated_by_slider, rated_aloud, has_heart, used_heart;
};

void write_questionnaires(const struct page *page, const struct described *study);
void write_conditions(const struct page *page, const struct described *study);
void write_safety(const struct page *page, const struct described *study);
void write_overruled(const struct page *page);
/* `methods` is the markup of the section. */
void write_references(const struct page *page, const char *methods);
