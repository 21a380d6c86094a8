#include "src/protocol/protocol.h"
#include "tests/support/process.h"

#include <stdio.h>
#include <stdlib.h>

/* The manual's words, with mdoc's macros and all, one space before and after each. */
static const char *words_of(const char *page)
{
	return format(" %s", run_ok(format("tr -s '\\n' ' ' <%s",
					   source_path(format("share/man/%s", page)))));
}

static int check_settings(const char *manual, const struct setting *schema)
{
	int count = 0;

	for (const struct setting *rule = schema; rule->key; rule++, count++) {
		bool numeric = rule->type == SETTING_INTEGER || rule->type == SETTING_NUMBER ||
			       rule->type == SETTING_SECONDS;

		if (numeric && rule->fallback != 0)
			assert_contains(manual,
					format("Ic %s No = %g ", rule->key, rule->fallback));
		else
			ck_assert_msg(strstr(manual, format("Ic %s ", rule->key)) ||
					      strstr(manual, format(".Ss %s ", rule->key)),
				      "%s is not in the manual", rule->key);
		if (rule->members)
			count += check_settings(manual, rule->members);
	}
	return count;
}

START_TEST(every_setting_is_there_with_its_default)
{
	ck_assert_int_gt(check_settings(words_of("spiderlab-protocol.5"), protocol_schema), 60);
}

START_TEST(its_example_is_a_valid_protocol)
{
	run_ok(format("sed -n '/^.Bd/,/^.Ed/{/^\\./!p}' %s >example.cfg",
		      source_path("share/man/spiderlab-protocol.5")));
	assert_contains(run_ok("spiderlab check example.cfg"), "target 4 for 300 s");
}

START_TEST(every_command_has_help_and_each_option_is_in_the_manual)
{
	const char *manual = words_of("spiderlab.1");
	char *commands = keep(strdup(run_ok(
		"spiderlab --help | sed -n '/^Commands/,/^$/p' | grep -v '^   ' | cut -sd' ' -f3,4")));
	int count = 0;

	for (char *name, *rest; (name = strtok_r(count ? NULL : commands, "\n", &rest)); count++) {
		const char *section = strstr(
			manual, format(".It Cm %.*s ",
				       (int)strlen(name) - (name[strlen(name) - 1] == ' '), name));

		ck_assert_msg(section, "%s is not in the manual", name);
		assert_contains(run_ok(format("spiderlab %s --help", name)),
				"Example:\n  spiderlab ");
		const char *next = strstr(section + 1, ".It Cm "),
			   *entry = format("%.*s", next ? (int)(next - section) : 9999, section);
		char *options = keep(strdup(run_ok(format(
			"spiderlab %s --help | awk '/^  --/ && $1 != \"--study\" { print substr($1, 2) }'",
			name))));

		for (const char *option; (option = strsep(&options, "\n")) && *option;)
			ck_assert_msg(strstr(entry, format("Fl %s ", option)),
				      "%s -%s is not in the manual", name, option);
	}
	ck_assert_int_gt(count, 20);
}

static const char *complete(const char *words, int at)
{
	return run_ok(format(
		"bash -c '. %s; COMP_WORDS=(spiderlab %s); COMP_CWORD=%d; _spiderlab spiderlab; echo \"${COMPREPLY[*]}\"'",
		source_path("share/completion/spiderlab"), words, at));
}

START_TEST(bash_completes_commands_requests_and_options)
{
	ck_assert_str_eq(complete("att", 1), "attach\n");
	ck_assert_str_eq(complete("run P1 --he", 3), "--help --heart --headless\n");
	ck_assert_str_eq(complete("ctl re", 2), "resume repeat\n");
	ck_assert_str_eq(complete("simulate se", 2), "search session\n");
	ck_assert_str_eq(complete("simulate search --ag", 3), "--agents\n");
}

TEST_SUITE("manual", every_setting_is_there_with_its_default, its_example_is_a_valid_protocol,
	   every_command_has_help_and_each_option_is_in_the_manual,
	   bash_completes_commands_requests_and_options)
