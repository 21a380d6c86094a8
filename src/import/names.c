#include "src/import/names.h"

#include "src/base/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define WORD_LIMIT 24
#define WORD_SIZE 32

/* Lists of shell patterns, parted by spaces. */
#define EDA_WORDS "eda* *eda gsr* *gsr *conductance* electrodermal* galvanic*"
#define RESISTANCE_WORDS "*resistance* *ohm *ohms"
#define TIME_WORDS "time* *time *timestamp* elapsed* clock epoch unix*"
#define DERIVED_WORDS "*range *phasic *tonic scr scrs *peak* *quality valid* arte* arti* *rate"
#define FOREIGN_UNITS "v mv volt* millivolt* count* adc uncal units"

/* In lower case, with micro and ohm signs spelt out. */
struct words {
	char items[WORD_LIMIT][WORD_SIZE];
	int count;
};

static const struct {
	const char *spellings;
	struct conversion conversion;
} units[] = {
	{ "us usiemen* umho* microsiemen* micromho* micros", { .scale = 1 } },
	{ "ns nanosiemen*", { .scale = 1e-3 } },
	{ "ms millisiemen* mmho*", { .scale = 1e3 } },
	{ "s siemens mho mhos", { .scale = 1e6 } },
	{ "ohm ohms", { .scale = 1e6, .sign = 1 } },
	{ "kohm* kiloohm* kilohm*", { .scale = 1e3, .sign = 1 } },
	{ "mohm* megaohm* megohm*", { .scale = 1, .sign = 1 } },
};

static const struct {
	const char *spellings;
	double seconds;
} time_units[] = {
	{ "ms msec* millis* timems timestampms", 1e-3 },
	{ "us usec* microsec* micros", 1e-6 },
	{ "ns nsec* nanosec*", 1e-9 },
	{ "sec secs second seconds", 1 },
	{ "min mins minute minutes", 60 },
};

static bool matches(const char *word, const char *patterns)
{
	char pattern[WORD_SIZE];

	for (size_t length; (length = strcspn(patterns, " "));
	     patterns += length + !!patterns[length]) {
		*(char *)mempcpy(pattern, patterns, length) = '\0';
		if (fnmatch(pattern, word, 0) == 0)
			return true;
	}
	return false;
}

/* The last micro sign is that of Windows-1252, in which most lab programs write. */
static const char *spell_sign(const char **at)
{
	static const char *const signs[][2] = {
		{ "\xc2\xb5", "u" },   { "\xce\xbc", "u" },	  { "\xce\x9c", "u" },
		{ "\xce\xa9", "ohm" }, { "\xe2\x84\xa6", "ohm" }, { "\xcf\x89", "ohm" },
		{ "\xb5", "u" },
	};

	for (size_t i = 0; i < COUNT_OF(signs); i++) {
		if (strncmp(*at, signs[i][0], strlen(signs[i][0])) == 0) {
			*at += strlen(signs[i][0]);
			return signs[i][1];
		}
	}
	return NULL;
}

static struct words split_words(const char *name)
{
	struct words words = { 0 };

	while (*name && words.count < WORD_LIMIT) {
		char *word = words.items[words.count], letter[2] = { 0 };
		const char *piece = spell_sign(&name);

		if (!piece) {
			unsigned char byte = (unsigned char)*name++;

			*letter =
				byte < 0x80 && (isalpha(byte) || byte == '\'') ? tolower(byte) : 0;
			piece = letter;
		}
		strncat(word, piece, WORD_SIZE - 1 - strlen(word));
		/* "k Ohm" and "micro siemens" are one word. */
		if (*word &&
		    (!*name || (!*piece && !matches(word, "k kilo mega milli micro nano"))))
			words.count++;
	}
	return words;
}

static bool has_word(const char *name, const char *patterns)
{
	struct words words = split_words(name);

	for (int i = 0; i < words.count; i++)
		if (matches(words.items[i], patterns))
			return true;
	return false;
}

enum unit_result name_conversion(const char *name, struct conversion *conversion)
{
	struct words words = split_words(name);

	for (int i = words.count; i--;) {
		/* The S of "EDA_S01" is a subject. */
		if (strcmp(words.items[i], "s") == 0 && !matches(name, "[Ss] *[[(][Ss][])]"))
			continue;
		for (size_t j = 0; j < COUNT_OF(units); j++) {
			if (matches(words.items[i], units[j].spellings)) {
				*conversion = units[j].conversion;
				return UNIT_KNOWN;
			}
		}
	}
	return has_word(name, FOREIGN_UNITS) ? UNIT_FOREIGN : UNIT_UNSTATED;
}

double name_seconds(const char *name)
{
	struct words words = split_words(name);

	for (size_t i = 0; i < COUNT_OF(time_units); i++)
		if (has_word(name, time_units[i].spellings))
			return time_units[i].seconds;
	/* An S further forward is a subject or a device. */
	return words.count && strcmp(words.items[words.count - 1], "s") == 0;
}

bool name_is_resistance(const char *name)
{
	return has_word(name, RESISTANCE_WORDS);
}

int name_eda_rank(const char *name)
{
	bool resistance = name_is_resistance(name);
	struct conversion unused;
	bool named = has_word(name, EDA_WORDS) || (resistance && has_word(name, "skin*"));

	if (has_word(name, DERIVED_WORDS " " TIME_WORDS))
		return 0;
	if (!named)
		return has_word(name, "scl sc *siemens *mho *mhos") ? 5 : 0;
	/* A device that is called "GSR" lends that word to its other sensors, but not a unit. */
	return 12 + has_word(name, "*conductance*") - resistance +
	       2 * (resistance || name_conversion(name, &unused) == UNIT_KNOWN) -
	       4 * has_word(name, "*clean* *filt* lpf *smooth*") -
	       8 * has_word(name, FOREIGN_UNITS);
}

bool name_is_time(const char *name)
{
	struct words words = split_words(name);

	/* A unit alone, as in "sec", but not the subject "S01". */
	if (words.count == 1 && name_seconds(name) > 0)
		return !strpbrk(name, "0123456789") && !matches(words.items[0], "us ns");
	return (has_word(name, TIME_WORDS) && !has_word(name, "*rise* recov* react* *zone")) ||
	       (strcmp(words.items[0], "t") == 0 && !isdigit((unsigned char)name[1]));
}

bool name_is_other_signal(const char *name)
{
	return name_is_time(name) ||
	       has_word(name, "ecg* ekg* emg* eeg* eog* ppg* bvp* hr heart* pulse* rsp* resp* pzt* "
			      "temp* acc* xyz lux*");
}

bool name_is_summary(const char *name)
{
	static const char *const words[] = { "total", "totals",	 "grand total", "sum",
					     "mean",  "average", "median" };
	size_t length = strcspn(name, ":");

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strncasecmp(name, words[i], length) == 0 && strlen(words[i]) == length)
			return true;
	return false;
}

bool name_is_unit(const char *name)
{
	struct conversion unused;

	return split_words(name).count <= 2 && !has_word(name, EDA_WORDS " " TIME_WORDS) &&
	       (name_conversion(name, &unused) || name_seconds(name) > 0 ||
		has_word(name, "cal raw"));
}
