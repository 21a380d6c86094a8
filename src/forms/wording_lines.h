/*
 * Wording as people have it: a plain text with the items. Lines that begin with a heading, such as
 * "Answers: never | sometimes | often", give the rest.
 */
#pragma once

#include "src/forms/broken_word.h"
#include "src/forms/item_lines.h"
#include "src/forms/wording.h"

/* The first line that the text lacks, which a screen can ask for and append. */
struct missing_line {
	const char *heading;
	char request[512];
	char offer[1024]; /* a likely answer, or "" */
};

struct text_report {
	int missing_count; /* 0 if the fault is another */
	struct missing_line missing;
	struct text_fault fault; /* without the path; its reason is "" if there is none */
	struct broken_word
		doubt; /* the first whose spelling is unknown; its line is 0 if none is */
	char remarks[sizeof((struct item_lines *)0)->remarks];
};

/* `path` is only for messages. The result's file is the one to install. */
struct wording *wording_from_lines(const char *path, const char *text,
				   const struct instrument *instrument, struct text_report *report,
				   struct error *err);
