#include "src/base/settings_syntax.h"

#include "src/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define DEPTH_LIMIT 16
/* libconfig looks through a group for each key it adds, so a huge one would take quadratic time. */
#define KEY_LIMIT 5000

/* Returns the end of the comment or string at `at`, `at` if there is none, or NULL if unclosed. */
static const char *skip_quoted(const char *at)
{
	if (*at == '#' || strncmp(at, "//", 2) == 0)
		return at + strcspn(at, "\r\n");
	if (strncmp(at, "/*", 2) == 0) {
		const char *end = strstr(at + 2, "*/");

		return end ? end + 2 : NULL;
	}
	if (*at != '"')
		return at;
	for (at++; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	return *at ? at + 1 : NULL;
}

static const char *skip_word(const char *at)
{
	do
		at++;
	while (isalnum((unsigned char)*at) || *at == '_' || *at == '.');
	return at;
}

static const char *number_fault(const char *word, const char *end)
{
	if (end - word == 1 && *word == '.')
		return "a lone \".\" is no number";
	if (isdigit((unsigned char)*word) && !memchr(word, '.', end - word) && end[-1] != 'L' &&
	    strtod(word, NULL) > INT32_MAX)
		return "this number is too large; the limit is 2147483647";
	return NULL;
}

/* Finds what libconfig would misread in silence, and leaves *at there. */
static const char *find_trap(const char **at)
{
	int depth = 0, keys = 0;

	for (const char *next; *(*at += strspn(*at, " \t\n,;")); *at = next) {
		if (!(next = skip_quoted(*at)))
			return **at == '"'
				       ? "this quote is never closed; look for a missing \" here or above"
				       : "this comment is never closed; end it with */";
		if (next > *at)
			continue;
		next = isalnum((unsigned char)**at) || **at == '.' ? skip_word(*at) : *at + 1;
		depth += !!strchr("{([", **at) - !!strchr("})]", **at);
		keys += !!strchr("=:", **at);
		if (**at == '@')
			return "@include is not allowed; paste that file's text here";
		if (depth > DEPTH_LIMIT || keys > KEY_LIMIT)
			return "past the limit of 16 nested brackets or 5000 keys";
		if (strncmp(*at, "\xc2\xa0", 2) == 0)
			return "this line has a no-break space, as pasted text often does; type its spaces again";
		if (**at & 0x80)
			return "this character may stand only in a comment or a string; use plain \"quotes\" and spaces";
		if (number_fault(*at, next))
			return number_fault(*at, next);
	}
	return NULL;
}

static int line_at(const char *text, const char *at)
{
	int line = 1;

	for (; text < at; text++)
		line += (*text == '\n' || (*text == '\r' && text[1] != '\n')) && text[1];
	return line;
}

bool syntax_check_traps(const char *path, const char *text, struct error *err)
{
	const char *at = text_skip_utf8(text), *trap;

	if (*at) {
		trap = "this is not UTF-8; save the file as UTF-8";
	} else {
		at = text;
		trap = find_trap(&at);
	}
	return !trap || reject(err, "%s:%d: %s", path, line_at(text, at), trap);
}

/* A walk over the tokens, which stops at the first slip. A token is known by its first byte. */
struct walk {
	const char *text, *at, *previous;
	const char *
		open[DEPTH_LIMIT + 1]; /* the brackets around `at`, after a stand-in for the file */
	int depth;
	const char *slip_at;
	char slip[160];
};

#define slip(walk, where, ...) ((walk)->slip_at = (where), TEXT_SET((walk)->slip, __VA_ARGS__))

static bool is_bare_text(const char *word)
{
	size_t length = skip_word(word) - word;

	return isalpha((unsigned char)*word) && !(length == 4 && !strncasecmp(word, "true", 4)) &&
	       !(length == 5 && !strncasecmp(word, "false", 5));
}

static bool comes_next(const char *at, const char *marks)
{
	return strspn(at + strspn(at, " \t"), marks);
}

static void check_closing(struct walk *walk)
{
	const char *open = walk->open[walk->depth];

	if (!walk->depth)
		slip(walk, walk->at, "this %c closes nothing; remove it", *walk->at);
	else if (strchr("{}()[]", *open)[1] != *walk->at)
		slip(walk, walk->at, "this %c does not match the %c on line %d", *walk->at, *open,
		     line_at(walk->text, open));
}

static void check_in_list(struct walk *walk)
{
	const char *open = walk->open[walk->depth], *at = walk->at;
	bool after_entry = !strchr(",([", *walk->previous);
	bool is_key = isalpha((unsigned char)*at) && comes_next(skip_word(at), "=:");

	if (*at == ';' || is_key)
		slip(walk, at,
		     "this is inside the %c on line %d; close that list, or else part its entries with commas and put keys in { }",
		     *open, line_at(walk->text, open));
	else if (*at == ',' && !after_entry)
		slip(walk, at, "there is a comma too many; remove it");
	else if (*at != ',' && after_entry)
		slip(walk, walk->previous, "a comma is missing between two entries of the list");
	else if (*open == '[' && strchr("{([", *at))
		slip(walk, open, "[ ] holds only numbers or texts; write ( ) around this list");
}

/* Braces hold keys. Other languages put a list in them, or quotes around a key. */
static void check_in_group(struct walk *walk)
{
	const char *open = walk->open[walk->depth], *at = walk->at;
	bool first = walk->previous == open;

	if (*at == '"' && comes_next(skip_quoted(at), "=:") && strchr("{,;", *walk->previous))
		slip(walk, at, "a key takes no quotes; write key = value;");
	else if (first && *at == '{')
		slip(walk, open, "{ } holds keys, not a list; write ( ) around this list");
	else if (first && (!isalpha((unsigned char)*at) ? strchr("\"+-.0123456789", *at) != NULL
							: comes_next(skip_word(at), ",}")))
		slip(walk, open, "{ } holds keys, not a list; write [ ] around this list");
	else if (*at == '{' && strchr(",}", *walk->previous))
		slip(walk, at, "several { } make a list; write ( ) around them all");
}

static void check_token(struct walk *walk)
{
	bool in_list = *walk->open[walk->depth] != '{';

	if (strchr("})]", *walk->at))
		check_closing(walk);
	else if (in_list)
		check_in_list(walk);
	else
		check_in_group(walk);
	if (!walk->slip_at && (in_list || strchr("=:", *walk->previous)) && is_bare_text(walk->at))
		slip(walk, walk->at, "%.*s is text, so put it in \"quotes\"",
		     (int)MIN(skip_word(walk->at) - walk->at, NAME_SIZE), walk->at);
	if (walk->slip_at)
		return;
	if (strchr("{([", *walk->at))
		walk->open[++walk->depth] = walk->at;
	walk->depth -= strchr("})]", *walk->at) != NULL;
	walk->previous = walk->at;
}

static const char *skip_number_or_word(const char *at)
{
	do
		at = skip_word(at);
	while (*at && strchr("+-", *at));
	return at;
}

/* The end of the comment, text, number, word or single character at `at`. */
static const char *skip_token(const char *at)
{
	const char *end = skip_quoted(at);

	if (end > at)
		return end;
	return isalnum((unsigned char)*at) || strchr("+-.", *at) ? skip_number_or_word(at) : at + 1;
}

static bool is_blank(const char *token)
{
	return isspace((unsigned char)*token) || (*token != '"' && skip_quoted(token) > token);
}

static void blank_leading_zeros(char *token)
{
	int sign = *token == '+' || *token == '-';

	for (; token[sign] == '0' && isdigit((unsigned char)token[sign + 1]); token++) {
		token[sign] = *token;
		*token = ' ';
	}
}

void syntax_make_portable(char *text)
{
	char *comma = NULL;

	for (char *at = text, *next; *at; at = next) {
		next = at + (skip_token(at) - at);
		if (is_blank(at))
			continue;
		if (comma && strchr(",)]", *at))
			*comma = ' ';
		comma = *at == ',' ? at : NULL;
		blank_leading_zeros(at);
	}
}

/* The text has passed syntax_check_traps, so its quotes are closed and its depth is bounded. */
static struct walk find_slip(const char *text)
{
	struct walk walk = { text, text, ";", { "{" } };

	for (; *walk.at; walk.at = skip_token(walk.at)) {
		if (!is_blank(walk.at))
			check_token(&walk);
		if (walk.slip_at)
			return walk;
	}
	if (walk.depth)
		slip(&walk, walk.open[walk.depth], "this %c is never closed",
		     *walk.open[walk.depth]);
	return walk;
}

bool syntax_check_commas(const char *path, const char *text, struct error *err)
{
	if (!syntax_check_traps(path, text, err))
		return false;
	struct walk walk = find_slip(text);

	/* The slip lies between two texts, or is a comma with no entry before it. */
	bool about_commas = walk.slip_at && *walk.slip_at == *walk.at && strchr("\",", *walk.at);

	return !about_commas ||
	       reject(err, "%s:%d: %s", path, line_at(text, walk.slip_at), walk.slip);
}

static const char *syntax_mend(const char *complaint)
{
	if (strstr(complaint, "duplicate"))
		return "give each key once";
	if (strstr(complaint, "mismatched"))
		return "write all the elements alike, or use ( ) in place of [ ]";
	return "write key = value; with text in \"quotes\" and a decimal point in numbers, and close every bracket";
}

bool syntax_explain(const char *path, const char *text, int line, const char *complaint,
		    struct error *err)
{
	struct walk walk = find_slip(text);

	if (walk.slip_at && strstr(complaint, "syntax") && line_at(text, walk.slip_at) <= line)
		return reject(err, "%s:%d: %s: %s", path, line_at(text, walk.slip_at), complaint,
			      walk.slip);
	return reject(err, "%s:%d: %s; %s", path, MIN(line, line_at(text, strchr(text, '\0'))),
		      complaint, syntax_mend(complaint));
}
