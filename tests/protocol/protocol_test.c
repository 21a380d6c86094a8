#include "src/base/memory.h"
#include "src/protocol/protocol.h"
#include "tests/support/process.h"

#define RELAX "{ scene = \"relax\"; duration_s = 60; }"
#define BLOCK "{ scene = \"spider\"; targets = ( { level = 3; duration_s = 40; } ); }"
#define PHASES "phases = ( " RELAX ", " BLOCK " );\n"
#define HEIGHT "attributes = ( { name = \"height\"; values = [\"low\", \"high\"]; } );\n"

static struct protocol *parse(const char *text)
{
	struct error err;
	struct protocol *protocol = protocol_parse("p.cfg", text, &err);

	assert_ok(protocol);
	return protocol;
}

START_TEST(the_paper_protocol_is_the_papers)
{
	struct error err;
	struct protocol *paper = protocol_load_default(&err);
	const int lengths_s[] = { 120, 280, 120, 280, 120 };

	assert_ok(paper);
	ck_assert_int_eq(paper->phase_count, 5);
	for (int i = 0; i < 5; i++) {
		ck_assert_int_eq(paper->phases[i].duration_ns, lengths_s[i] * SECOND_NS);
		ck_assert_int_eq(paper->phases[i].skippable, i == 4);
	}
	ck_assert_int_eq(phase_target(&paper->phases[1], 140 * SECOND_NS - 1), 3);
	ck_assert_int_eq(phase_target(&paper->phases[1], 140 * SECOND_NS), 7);
	ck_assert_str_eq(paper->sha256,
			 format("%.64s", run_ok(format("sha256sum %s", paper->file->path))));
	protocol_free(paper);
}

START_TEST(what_is_left_out_takes_the_papers_value)
{
	struct protocol *protocol = parse(PHASES);

	ck_assert_int_eq(protocol->step_ns, 20 * SECOND_NS);
	ck_assert_int_eq(protocol->window_ns, 15 * SECOND_NS);
	ck_assert_double_eq(protocol->scale.ceiling_us, 20);
	ck_assert_int_eq(protocol->stop.hold_ns, 5 * SECOND_NS);
	ck_assert_int_eq(protocol->stop.unwatched_ns, 10 * SECOND_NS);
	ck_assert_int_eq(protocol->stop.bad_signal_ns, 10 * SECOND_NS);
	ck_assert_str_eq(protocol->conditions[1].name, "rules");
	ck_assert_str_eq(protocol->forms_after.names[3], "fsq");
	ck_assert(protocol->phases[0].baseline && protocol->rl.rehearse);
	protocol_free(protocol);
}

START_TEST(the_rules_table_is_the_studys)
{
	const char *wanted[] = { "222212", "222212", "222212", "222111", "121111", "121111",
				 "111111", "111111", "111111", "111010", "110010", "110000",
				 "110000", "110000", "010000", "000000", "000000", "000000",
				 "000000", "000000", "000000" };
	struct protocol *protocol = parse(PHASES);
	char digits[SPIDER_DIGITS_SIZE];

	for (size_t i = 0; i < COUNT_OF(wanted); i++)
		ck_assert_str_eq(
			spider_to_digits(&protocol->attributes, protocol->rules[i], digits),
			wanted[i]);
	protocol_free(protocol);
}

START_TEST(a_file_as_editors_save_it_reads_the_same)
{
	const char *texts[] = { "\xef\xbb\xbfstep_s = 10;\n" PHASES,
				"step_s = 10.0;\r\n" PHASES "# no line end",
				"/* a \" and @ */ step_s : 1e1\n// \xc2\xb5S\n" PHASES,
				"name = \"99999999999 # \\\" /*\"; step_s = 010;" PHASES };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		struct protocol *protocol = parse(texts[i]);

		ck_assert_int_eq(protocol->step_ns, 10 * SECOND_NS);
		ck_assert_int_eq(protocol->window_ns, 10 * SECOND_NS);
		protocol_free(protocol);
	}
}

START_TEST(an_error_names_the_line_and_the_mend)
{
	const char *cases[][2] = {
		{ "", "p.cfg:1: phases is missing; add it" },
		{ PHASES "stpe_s = 3;",
		  "p.cfg:2: unknown key \"stpe_s\"; did you mean \"step_s\"?" },
		{ PHASES "scale = {\nCeiling_uS = 3; };",
		  "p.cfg:3: unknown key \"Ceiling_uS\"; did you mean \"ceiling_us\"?" },
		{ PHASES "conditions = [\"rl\", \"rule\"];",
		  "p.cfg:2: unknown condition \"rule\"; did you mean \"rules\"?" },
		{ PHASES "conditions = [\"rl\", \"rl\"];",
		  "p.cfg:2: \"rl\" is in conditions twice" },
		{ PHASES "step_s = 4294967316;", "p.cfg:2: this number is too large" },
		{ PHASES "step_s = 0x100000014;", "p.cfg:2: this number is too large" },
		{ PHASES "step_s = 1e999;", "p.cfg:2: this number is too large" },
		{ PHASES "stop = { hold_s = .; };", "p.cfg:2: a lone \".\" is no number" },
		{ PHASES "step_s = \"20\";", "p.cfg:2: step_s must be a number" },
		{ PHASES "step_s = 2,5;", "p.cfg:2: syntax error; write key = value;" },
		{ PHASES "step_s = 1.25;", "round it to tenths" },
		{ PHASES "stop = { suds = 0.9; };", "suds is 0.9; make it 1 to 100" },
		{ PHASES "stop = { suds = 90.5; };", "make it a whole number" },
		{ PHASES "/* stop = {};\n\n", "p.cfg:2: this comment is never closed" },
		{ PHASES "name = \"x;\nstep_s = 10;", "p.cfg:2: this quote is never closed" },
		{ PHASES "name = \xe2\x80\x9cx\xe2\x80\x9d;", "use plain \"quotes\"" },
		{ PHASES "name = \"\xb5S\";", "p.cfg:2: this is not UTF-8" },
		{ PHASES "@include \"/\"", "p.cfg:2: @include is not allowed" },
		{ PHASES "x = ((((((((((((((((((1))))))))))))))))));",
		  "past the limit of 16 nested" },
		{ PHASES "version = 2;", "p.cfg:2: version is 2" },
		{ PHASES "window_s = 30;",
		  "p.cfg:2: window_s is 30; make it no longer than step_s (20)" },
		{ PHASES "step_s = 30;",
		  "p.cfg:1: duration_s is 40; make it a whole number of steps" },
		{ PHASES "scale = { ceiling_us = 80; };", "a signal over 60 is invalid" },
		{ PHASES HEIGHT, "p.cfg:2: the paper's rules fit only its own attributes" },
		{ PHASES HEIGHT "rules = ( { from = -10; to = 0; spider = [1]; } );",
		  "add a row up to 10" },
		{ PHASES HEIGHT "rules = ( { from = -10; to = 10; spider = [2]; } );",
		  "height is 2; make it 0 to 1" },
		{ PHASES "fixed = [1, 1];", "one for each of the 6 attributes" },
		{ PHASES "programs = ( { name = \"calibration\"; command = \"x\"; } );",
		  "\"calibration\" is taken" },
		{ PHASES "ladder = { rungs = [1, 0, 0, 0, 0, 0]; };", "each rung is a list" },
		{ PHASES "ladder = { rungs = ( [0, 0, 0, 0, 2, 0] ); };",
		  "hairiness is 2; make it 0 to 1" },
		{ "phases = ( " BLOCK " );", "put a relax phase first" },
		{ "phases = ( " RELAX ",\n{ scene = \"spidr\"; } );",
		  "p.cfg:2: unknown scene \"spidr\"; did you mean \"spider\"?" },
		{ "phases = ( " RELAX ",\n{ scene = \"spider\"; duration_s = 20; } );",
		  "p.cfg:2: a spider phase needs targets" },
		{ "phases = ( { scene = \"relax\"; } );", "duration_s is missing" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct error err;

		ck_assert_msg(!protocol_parse("p.cfg", cases[i][0], &err), "accepted: %s",
			      cases[i][0]);
		ck_assert_int_eq(err.status, EXIT_BAD_INPUT);
		assert_contains(err.message, cases[i][1]);
	}
}

START_TEST(orders_balance_position_and_succession)
{
	for (int count = 2; count <= MAX_CONDITIONS; count++) {
		struct protocol protocol = { .condition_count = count, .block_count = count };
		int rows = protocol_order_count(&protocol);
		int at[MAX_CONDITIONS][MAX_CONDITIONS] = { 0 },
		    follows[MAX_CONDITIONS][MAX_CONDITIONS] = { 0 };

		for (int row = 0; row < rows; row++) {
			struct order order = protocol_order(&protocol, row);

			for (int block = 0; block < count; block++) {
				at[order.conditions[block]][block]++;
				if (block)
					follows[order.conditions[block]]
					       [order.conditions[block - 1]]++;
			}
		}
		for (int a = 0; a < count; a++)
			for (int b = 0; b < count; b++) {
				ck_assert_int_eq(at[a][b], rows / count);
				ck_assert_int_eq(follows[a][b], a == b ? 0 : rows / count);
			}
	}
}

START_TEST(check_prints_the_timeline_or_exits_2)
{
	const char *timeline =
		run_ok(format("spiderlab check %s", source_path("protocols/paper.cfg")));

	assert_contains(
		timeline,
		"8:40  spider     280 s  block 2: target 3 for 140 s, then target 7 for 140 s");
	assert_contains(timeline, "rules,rl");
	write_file("bad.cfg", PHASES "questionnaires = [\"sqq\"];");
	run_fails("spiderlab check bad.cfg", 2, "did you mean \"ssq\"?");
	run_fails("spiderlab check absent.cfg", 2, "cannot open absent.cfg");
	run_fails("spiderlab check /dev/zero", 2, "over the limit");
}

START_TEST(a_labs_program_keeps_a_name_that_a_built_in_agent_has_too)
{
	write_file("own.cfg", PHASES "conditions = [\"ladder\"]; programs = ( { name = \"ladder\";"
				     "command = \"python3 agent.py\"; } );");
	struct error err;
	struct protocol *protocol = protocol_load("own.cfg", &err);

	assert_ok(protocol);
	ck_assert_pstr_eq(protocol->conditions[0].command, "python3 agent.py");
	protocol_free(protocol);
	run_ok(format("cp %s .", source_path("share/examples/agent.py")));
	assert_contains(run_ok("spiderlab check own.cfg 2>&1"),
			"runs in place of the built-in method");
}

START_TEST(the_manual_names_every_agent)
{
	const char *manual = read_file(source_path("share/man/spiderlab-protocol.5"));
	const char *list = strstr(manual, "Up to 8 of");
	const char *names = format("%.*s ", (int)(strstr(list, "\nand the names") - list), list);

	for (int i = 0; i < BUILT_IN_AGENT_COUNT; i++)
		assert_contains(names, format(" %s ", protocol_agent_names[i]));
}

START_TEST(a_shipped_protocol_is_found_by_name_unless_a_file_has_it)
{
	static const char *const names[] = { "felt", "felt.cfg", "protocols/felt.cfg" };

	run_ok("env -u SPIDERLAB_DATA spiderlab init felt --protocol felt");
	ck_assert_str_eq(read_file("felt/protocol.cfg"),
			 read_file(source_path("protocols/felt.cfg")));
	for (size_t i = 0; i < COUNT_OF(names); i++)
		ck_assert_str_eq(run_ok(format("spiderlab check %s", names[i])),
				 run_ok("spiderlab check felt/protocol.cfg"));
	run_fails("spiderlab check mine/felt.cfg", 2, "comes with spiderlab: compare, felt, ");
	run_fails("spiderlab power --effect 0.5 --protocol flet", 2, "paper, personal, trial");
	write_file("felt.cfg", "name = mine;");
	run_fails("spiderlab check felt.cfg", 2, "mine is text");
}

TEST_SUITE("protocol", a_shipped_protocol_is_found_by_name_unless_a_file_has_it,
	   the_paper_protocol_is_the_papers, what_is_left_out_takes_the_papers_value,
	   the_rules_table_is_the_studys, a_file_as_editors_save_it_reads_the_same,
	   an_error_names_the_line_and_the_mend, orders_balance_position_and_succession,
	   check_prints_the_timeline_or_exits_2,
	   a_labs_program_keeps_a_name_that_a_built_in_agent_has_too, the_manual_names_every_agent)
