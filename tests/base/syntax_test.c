/* Slips of the pen in a settings file, each of which must be named at its own line. */
#include "src/base/memory.h"
#include "src/base/settings.h"
#include "tests/support/process.h"

START_TEST(each_slip_is_named)
{
	static const char *const cases[][2] = {
		{ "phases = (\n{ a = 1; }\n{ a = 2; } );", ":2: syntax error: a comma is missing" },
		{ "a = (1e-3, -2,\n+3 4);", ":2: syntax error: a comma is missing" },
		{ "conditions = [\"rl\" # one\n \"rules\"];", ":1: a comma is missing" },
		{ "a = [1,];\nconditions = [\"rl\" \"rules\"];", ":2: a comma is missing" },
		{ "a = [1,, 2];", "a comma too many" },
		{ "phases = [\n{ a = true; } ];",
		  ":1: syntax error: [ ] holds only numbers or texts; write ( )" },
		{ "a = (1, 2];", "this ] does not match the ( on line 1" },
		{ "a = 1;\nb = {\nc = 1;\n", ":2: syntax error: this { is never closed" },
		{ "a = 1; };", "this } closes nothing" },
		{ "a = [\"x\"\nb = 2;", ":2: syntax error: this is inside the [ on line 1" },
		{ "conditions = [rl];", "rl is text, so put it in \"quotes\"" },
		{ "conditions = {\"rl\",\n\"rules\"};",
		  ":1: syntax error: { } holds keys, not a list; write [ ]" },
		{ "conditions = {rl, rules};", "not a list; write [ ]" },
		{ "a = {\n1, 2};", ":1: syntax error: { } holds keys, not a list; write [ ]" },
		{ "phases = {\n{ a = 1; }, { a = 2; } };",
		  ":1: syntax error: { } holds keys, not a list; write ( )" },
		{ "phases = { a = 1; },\n{ a = 2; };",
		  ":2: syntax error: several { } make a list" },
		{ "a = { \"b\": 1 };", "a key takes no quotes" },
		{ "a = { b 1; };", "write key = value;" },
		{ "name = paper;", "paper is text" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("p.cfg", cases[i][0]);
		run_fails("spiderlab check p.cfg", 2, cases[i][1]);
	}
}

START_TEST(a_long_text_may_be_split_and_a_stored_file_still_opens)
{
	struct error err;

	write_file("p.cfg", "a = ( { b = \"one \"\n\"text\"; }, [0x1F, 2], (TRUE) );");
	struct settings *file = settings_load("p.cfg", &err);

	assert_ok(file);
	settings_free(file);
	assert_ok((file = settings_parse("stored", "a = [\"one \" \"text\"];", &err)));
	settings_free(file);
}

START_TEST(leading_zeros_and_a_last_comma_mean_the_same_with_every_libconfig)
{
	static const int wanted[] = { 60, -10, 8, 0, 9 };
	struct error err;

	write_file("p.cfg", "a = [060, -0010, +08, 00, 09, # last\n];\n"
			    "b = ( { c-01 = \"007,]\"; d = 00.05e-01; }, );");
	struct settings *file = settings_load("p.cfg", &err);

	assert_ok(file);
	const config_setting_t *numbers = config_lookup(&file->config, "a");

	ck_assert_int_eq(settings_length(numbers), COUNT_OF(wanted));
	for (size_t i = 0; i < COUNT_OF(wanted); i++)
		ck_assert_int_eq(config_setting_get_int_elem(numbers, (int)i), wanted[i]);
	ck_assert_str_eq(config_setting_get_string(config_lookup(&file->config, "b.[0].c-01")),
			 "007,]");
	ck_assert_double_eq(config_setting_get_float(config_lookup(&file->config, "b.[0].d")),
			    0.005);
	settings_free(file);
	assert_ok((file = settings_parse("stored", "a = [1,, 2];", &err)));
	ck_assert_int_eq(settings_length(config_lookup(&file->config, "a")), 2);
	settings_free(file);
}

TEST_SUITE("syntax", each_slip_is_named,
	   leading_zeros_and_a_last_comma_mean_the_same_with_every_libconfig,
	   a_long_text_may_be_split_and_a_stored_file_still_opens)
