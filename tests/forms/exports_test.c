/* Answers as survey tools and spreadsheets lay them out. Every sentence here is made up. */
#include "src/base/memory.h"
#include "src/base/text.h"
#include "tests/support/process.h"

/* The STAI-6 of 63.33, in the instrument's order and in that of SHUFFLED. */
#define ANSWERS "2,3,2,1,2,4"
#define SHUFFLED(f) \
	f("tense") "," f("upset") "," f("worried") "," f("calm") "," f("relaxed") "," f("content")
#define SHUFFLED_ANSWERS "3,2,4,2,1,2"
#define SIX(f) f("1") "," f("2") "," f("3") "," f("4") "," f("5") "," f("6")
#define OTHERS "1,1,1,1,1,1"

#define NAMED(n) "stai6_" n
#define SENTENCE(n) "A made-up line " n " of ours"
#define PLAIN \
	"First made-up line,Second made-up line,Third made-up line,Fourth made-up line,Fifth made-up line,Sixth made-up line"
#define BARE(word) word
#define GRID(row) "Just now [My mood is " row "]"
#define DASHED(row) "How calm or tense? - " row
#define DOTTED(row) "Just now.My mood is " row
#define LIME(n) "G01Q02[SQ00" n "]"
#define LIME_CODE "id,submitdate,lastpage,startlanguage,seed,"
#define FORMS "ID,Start time,Completion time,Email,Name,"
#define FORMS_ROW "1,1/5/24 9:00:00,1/5/24 9:05:00,anonymous,,"
#define Q2(n) "Q2_" n
#define Q3(n) "Q3_" n
#define ORDER(n) "Q2_DO_" n
#define SOSCI(n) "ST01_0" n
#define TIME(n) "TIME00" n
#define PRE(n) "stai6_" n "_pre"
#define POST(n) "stai6_" n "_post"
#define BOTH(n) PRE(n) "," POST(n)
#define FIRST(n) "STAI1_" n

#define SYMPTOMS_BACKWARDS                                                                    \
	"Burping,Stomach awareness (short of nausea),Vertigo,Dizzy（eyes closed）,"         \
	"Dizziness with eyes open,Blurred vision,Fullness of the head,"                       \
	"Difficulty concentrating,Nausea,Sweating,Salivation increasing,Difficulty focusing," \
	"Eyestrain,Headache,Fatigue,General discomfort"

static void assert_scores(const char *arguments, const char *expected)
{
	const char *got = "";
	json_t *list = run_json(format("spiderlab score %s a.csv --json", arguments)), *entry;
	size_t i;

	json_array_foreach(list, i, entry)
		got = format("%s%s%s %.2f", got, i ? ", " : "",
			     json_string_value(json_object_get(entry, "participant")),
			     json_number_value(
				     json_object_get(json_object_get(entry, "scores"), "total")));
	ck_assert_msg(strcmp(got, expected) == 0, "%s, not %s, from:\n%s", got, expected,
		      read_file("a.csv"));
	json_decref(list);
}

static const char *numbered(const char *stem, int count)
{
	const char *names = "";

	for (int i = 1; i <= count; i++)
		names = format("%s,%s%d", names, stem, i);
	return names;
}

START_TEST(each_tools_export_is_read_without_options)
{
	static const char *const files[] = {
		/* Google Forms */
		"Timestamp,Participant ID," SHUFFLED(GRID) "\n2024/01/05 9:00,7," SHUFFLED_ANSWERS
							   "\n",
		"Timestamp,Are you content to take part?,Your code,Postal code," SHUFFLED(
			BARE) "\n"
			      "2024/01/05 9:00,Yes,7,4020," SHUFFLED_ANSWERS "\n",
		/* LimeSurvey, with codes and with full text */
		LIME_CODE "code," SIX(
			LIME) "\n1,2024-01-05,1,en,9,7,AO02,AO03,AO02,AO01,AO02,AO04\n2,,0,en,8,7,,,,,,\n",
		LIME_CODE
		"token," SIX(LIME) "\n1,2024-01-05,1,en,9,7.0000000000,A2,A3,A2,A1,A2,A4\n",
		"Response ID,Date submitted,Last page,Start language,Seed,Your code," SHUFFLED(
			GRID) "\n"
			      "1,2024-01-05,1,en,9,7,fairly,a little,very much,a little,not at all,a little\n",
		/* Microsoft Forms */
		FORMS "Participant number," SHUFFLED(DOTTED) "\n" FORMS_ROW "7," SHUFFLED_ANSWERS
							     "\n",
		/*
		 * Qualtrics: moved rows and a display order; a question named STAI1; the old export
		 */
		"StartDate,Status,ResponseId,Q1," SIX(Q2) "," SIX(
			ORDER) "\n"
			       "Start Date,Response Type,Response ID,Type the code that we gave you," SHUFFLED(
				       DASHED) "," SHUFFLED(DASHED) "\n"
								    "2024-01-04,Survey Preview,R_0,1," OTHERS
								    ",1,2,3,4,5,6\n"
								    "2024-01-05,IP Address,R_1,7," SHUFFLED_ANSWERS
								    ",1,2,3,4,5,6\n",
		"StartDate,ResponseId,PID," SIX(FIRST) "," SIX(Q3) "\n2024-01-05,R_1,7," ANSWERS
								   "," OTHERS "\n",
		"V1,V8,Q1," SIX(Q2) "\nResponseID,StartDate,Your ID," PLAIN
				    "\nR_1,2024-01-05,7," ANSWERS "\n",
		/* REDCap */
		"record_id,redcap_event_name,redcap_survey_identifier," SIX(
			NAMED) ",stai_complete\n"
			       "7,screening_arm_1,,,,,,,,\n7,visit_arm_1,," ANSWERS
			       ",2\n8,screening_arm_1,,,,,,,,0\n",
		/* SoSci Survey */
		"CASE,SERIAL,REF,QUESTNNR,MODE,STARTED,ID01_01," SIX(SOSCI) "," SIX(
			TIME) ",FINISHED\n"
			      "Interview,Serial,Reference,Questionnaire,Mode,Start,Code: [01]," PLAIN
			      ",a,b,c,d,e,f,Done\n"
			      "101,,,base,interview,2024-01-05 09:00,7," ANSWERS "," OTHERS ",1\n"
			      "102,,,base,interview,2024-01-05 09:10,8,-9,-9,-9,-9,-9,-9," OTHERS
			      ",0\n",
		/* SurveyMonkey */
		"Respondent ID,Collector ID,Start Date,Custom Data 1,What is your code?,Just now,,,,,\n"
		",,,,Open-Ended Response," SHUFFLED(
			BARE) "\n1145,42,01/05/2024,,7," SHUFFLED_ANSWERS "\n",
		/* Spreadsheets */
		"Spring study,wave 1\nID,Participant ID,Age," SIX(NAMED) ",Total\n1,7,23," ANSWERS
									 ",14\n",
		"subject," SIX(NAMED) "\n7," ANSWERS
				      "\nMean,2.5,3,2,1,2,4\nSD,0,0,0,0,0,0\nMax," ANSWERS
				      "\nTyped in by the lab\n",
		"Row,Participant," SIX(NAMED) "\n1,7," ANSWERS "\nTotal (n = 1),," ANSWERS "\n",
		"VP,3 Drei,1 Eins,2 Zwei,4 Vier,5 Fünf,6 Sechs\n7,2,2,3,1,2,4\n",
		"Study,Spring,Site,Two,Wave,First\nTyped,Monday,Checked,Tuesday,Page,One\nid," SIX(
			NAMED) "\n7," ANSWERS "\n",
		"id,stai_1,stai_1_r,stai_2,stai_3,stai_4,stai_4_r,stai_5,stai_5_r,stai_6\n7,2,3,3,2,1,4,2,3,4\n",
		"ID,Notes,pq_1,pq_2," SIX(NAMED) "\n7,,3,4," ANSWERS "\n",
		"id,1,2,3,4,5,6\n7," ANSWERS "\n",
		"id," SIX(SENTENCE) "\n7," ANSWERS "\n",
	};

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		write_file("a.csv", files[i]);
		assert_scores("stai6", "7 63.33");
	}
}

START_TEST(a_doubt_names_the_option_that_settles_it)
{
	static const struct {
		const char *file, *option;
	} doubts[] = {
		{ "Subject,Code," SIX(NAMED) "\n3,7," ANSWERS "\n", "--id=Code" },
		{ FORMS "Who are you?," SIX(SENTENCE) "\n" FORMS_ROW "7," ANSWERS "\n",
		  "give --id=6" },
		{ LIME_CODE SIX(LIME) "\n7,2024-01-05,1,en,9," ANSWERS "\n", "--id=id" },
		{ "I have read participant sheet no 2,Code," SIX(NAMED) "\nYes,7," ANSWERS "\n",
		  "--id=Code" },
		{ "ID,Ticket," SIX(NAMED) "\n1,7," ANSWERS "\n", "--id=Ticket" },
		{ "Antwort ID,Kürzel," SIX(NAMED) "\n1,7," ANSWERS "\n", "--id=2" },
		{ "id," SIX(NAMED) ",stai6_3\n7," ANSWERS ",1\n", "--items=2-7" },
		{ "id,STAI_1,STAI_3,STAI_6,STAI_15,STAI_16,STAI_17\n7," ANSWERS "\n",
		  "--items=2-7" },
		{ "participant," SIX(NAMED) ",Notes," SHUFFLED(BARE) ",Liked it?\n7," ANSWERS
								     ",x," OTHERS ",1\n",
		  "--items=stai6" },
		{ "id," SIX(Q2) "," SIX(Q3) "\n7," OTHERS "," ANSWERS "\n", "--items=Q3" },
		{ "id," SIX(PRE) "," SIX(POST) "\n7," OTHERS "," ANSWERS "\n", "--items=post" },
		{ "id," SIX(BOTH) "\n7,2,1,3,1,2,1,1,1,2,1,4,1\n", "--items=pre" },
		{ "id," SIX(NAMED) "," SIX(POST) "\n7," ANSWERS "," OTHERS "\n", "--items=stai6" },
		{ "id," SHUFFLED(BARE) "," SHUFFLED(BARE) "\n7," OTHERS "," SHUFFLED_ANSWERS "\n",
		  "--items=8-13" },
		{ "participant,I agree to this," PLAIN "\n7,1," ANSWERS "\n", "--items=3-8" },
		{ "id,Calm,Tense,Upset,Relaxed,Content,Besorgt\n7," ANSWERS "\n", "--items=2-7" },
		{ "participant,a,b,c,d,e,f\n7," ANSWERS "\n", "--items=2-7" },
		{ "id," SIX(NAMED) "\n7,1,2,1,0,1,3\n", "--coding=0-3" },
	};

	for (size_t i = 0; i < COUNT_OF(doubts); i++) {
		write_file("a.csv", doubts[i].file);
		run_fails("spiderlab score stai6 a.csv", 2, format("%s for ", doubts[i].option));
		assert_scores(format("stai6 %s", strchr(doubts[i].option, '-')), "7 63.33");
	}
}

START_TEST(unknown_sentences_are_taken_by_position_only_where_no_order_changes_the_score)
{
	static const char *const files[][2] = {
		{ FORMS "Subject," PLAIN "\n" FORMS_ROW "7," ANSWERS "\n", "7-12" },
		{ "Record ID,Repeat Instrument,Repeat Instance," PLAIN
		  ",Complete?\n7,,,,,,,,,\n7,Mood,1," ANSWERS ",2\n",
		  "4-9" },
		{ "Respondent ID,Collector ID,Code,Just now,,,,,,Liked it?\n"
		  ",,Open-Ended Response,a,b,c,d,e,f,Response\n1145,42,7," ANSWERS ",1\n",
		  "4-9" },
		{ "Timestamp,Your code,Age,Now [one],Now [two],Now [three],Now [four],Now [five],Now [six]\n"
		  "2026/03/01 9:15:02 AM GMT+1,7,30," ANSWERS "\n",
		  "4-9" },
		{ "Timestamp,Participant ID,I agree to this,How old are you?," PLAIN
		  ",Anything to add?\n"
		  "1/3/2026,7,Yes,23," ANSWERS ",\n",
		  "5-10" },
		{ "RecordedDate,ResponseId,Q1,Q2_1,Q2_4,Q2_5,Q2_9,Q2_7,Q2_8\nRecorded Date,Response ID,Your ID," PLAIN
		  "\n,R_2,7," ANSWERS "\n",
		  "4-9" },
	};
	const char *header = FORMS "Subject";

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		write_file("a.csv", files[i][0]);
		run_fails("spiderlab score stai6 a.csv", 2,
			  format("install the form's wording); give --items=%s for", files[i][1]));
		assert_scores(format("stai6 --items=%s", files[i][1]), "7 63.33");
	}
	for (int i = 0; i < 18; i++)
		header = format("%s,Our made-up line %c", header, 'a' + i);
	write_file("a.csv", format("%s,Anything to add?\n" FORMS_ROW "7," ANSWERS "," OTHERS
				   "," OTHERS ",\n",
				   header));
	assert_scores("fsq", "7 26.00");
}

START_TEST(the_user_may_list_the_columns_and_is_told_of_a_slip)
{
	write_file("a.csv", "who,a,b,c,d,e,f\n7," SHUFFLED_ANSWERS "\n");
	assert_scores("stai6 --id who --items 5,2,3,6,7,4", "7 63.33");
	run_fails("spiderlab score stai6 a.csv --id woh", 2, "did you mean \"who\"?");
	run_fails("spiderlab score stai6 a.csv --id 1 --items 2,3", 2, "lists 2 columns");
	run_fails("spiderlab score stai6 a.csv --id 1 --items 2,2,3,4,5,6", 2, "column 2 twice");
	run_fails("spiderlab score stai6 a.csv --id 1 --items Q9", 2, "under --items=Q9");
	run_fails("spiderlab score stai6 a.csv --coding low", 2, "is no coding");
}

START_TEST(symptoms_are_known_by_name_beside_computed_scales)
{
	write_file("a.csv", "Participant," SYMPTOMS_BACKWARDS ",Nausea,Oculomotor\n"
			    "P01,1,3,0,1,0,2,1,0,1,2,0,1,3,0,2,1,76.32,68.22\n");
	assert_scores("ssq", "P01 86.02");
}

START_TEST(a_scale_from_zero_needs_a_zero_a_label_or_the_option)
{
	const char *header = format("participant%s\n", numbered("ssq_", 16));

	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,1,1\n", header));
	run_fails("spiderlab score ssq a.csv", 2, "could start at 0 or at 1");
	assert_scores("ssq --coding 0-3", "P01 78.54");
	assert_scores("ssq --coding 1-4", "P01 0.00");
	assert_contains(run("spiderlab score ssq a.csv --coding 1-4").err,
			"coded 1-4, and scored as 0-3");
	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,1,4\n", header));
	run_fails("spiderlab score ssq a.csv", 2, "give --coding=1-4 for");
	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,4,4\n", header));
	assert_scores("ssq", "P01 22.44");
	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,1,0\n", header));
	assert_scores("ssq", "P01 74.80");
	run_fails("spiderlab score ssq a.csv --coding 1-4", 2,
		  "\"0\" is not a whole number from 1 to 4");
	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,1,2 - slight\n", header));
	assert_scores("ssq", "P01 3.74");
	write_file("a.csv", format("%sP01," OTHERS "," OTHERS ",1,1,1,1 - slight\n", header));
	assert_scores("ssq", "P01 78.54");
	write_file("a.csv",
		   "id,G1,SP1,SP2,SP3,SP4,SP5,INV1,INV2,INV3,INV4,REAL1,REAL2,REAL3,REAL4\n"
		   "P01,2,1,-2,2,0,3,-1,1,-1,2,-2,0,-1,-3\n");
	run_fails("spiderlab score ipq a.csv", 2, "give --coding=-3-3 for");
	assert_scores("ipq --coding=-3-3", "P01 53.00");
}

START_TEST(installed_wording_names_items_and_answers)
{
	write_file(
		"own.cfg",
		"version = 1; instrument = \"stai6\"; language = \"en\"; edition = \"e\"; licence = \"l\";\n"
		"questions = ({ prompt = \"Now\"; anchors = [\"Nope\", \"Some\", \"Quite\", \"Loads\"]; items = (\n"
		"{ id = \"1\"; text = \"I'm still\"; }, { id = \"2\"; text = \"I'm tight\"; },\n"
		"{ id = \"3\"; text = \"I'm shaken\"; }, { id = \"4\"; text = \"I'm loose\"; },\n"
		"{ id = \"5\"; text = \"I'm still glad\"; }, { id = \"6\"; text = \"Not calm\"; }); });\n");
	write_file(
		"a.csv",
		"id,Q [I’m tight.],Q [I’m shaken.],Q [Not calm.],Q [I’m still.],Q [I’m loose.],Q [I’m still glad.]\n"
		"7,Quite,some,Loads,Some,Nope,2 - Some\n");
	run_fails("spiderlab score stai6 a.csv", 2, "install the form's wording");
	run_ok("spiderlab wording install own.cfg");
	assert_scores("stai6", "7 63.33");
}

START_TEST(a_name_is_not_taken_for_a_summary)
{
	write_file("a.csv", "participant," SIX(NAMED) "\nAnn," ANSWERS "\nMax," OTHERS
						      "\nMean," OTHERS "\n");
	assert_scores("stai6", "Ann 63.33, Max 50.00");
	assert_contains(run("spiderlab score stai6 a.csv").err, "passed over 1 summary row");
	write_file("a.csv",
		   "id," SIX(NAMED) "\nP1," OTHERS "\nP2," OTHERS "\nTotaal,2,2,2,2,2,2\n");
	assert_scores("stai6", "P1 50.00, P2 50.00");
	write_file("a.csv", "Row,Subject," SIX(NAMED) "\n1,7," OTHERS "\nTotal,7," OTHERS "\n");
	assert_scores("stai6", "7 50.00");
	write_file("a.csv", "id," SIX(NAMED) "\nP1," OTHERS "\nNA," OTHERS "\n");
	run_fails("spiderlab score stai6 a.csv", 2, "row 3 has answers but no participant");
}

START_TEST(screening_goes_by_the_code_and_converts_to_the_studys_coding)
{
	run_ok("spiderlab init . && spiderlab wording template fsq --coding 0-7 | sed 's/\"\"/\"xx\"/g' >fsq.cfg");
	run_ok("spiderlab wording install fsq.cfg");
	write_file("a.csv",
		   format(LIME_CODE "code%s\n1,,1,en,9,3,0,6,6,6,6,6," OTHERS "," OTHERS "\n",
			  numbered("FSQ_", 18)));
	run_fails("spiderlab screen --import a.csv", 2, "give --coding=0-6 for");
	run_fails("spiderlab screen --import a.csv --coding 0-7", 2, "does not convert");
	run_fails("spiderlab screen A --total 20 --coding 0-6", 2, "only with --import");
	struct result result = run("spiderlab screen --import a.csv --coding 0-6");

	assert_contains(result.out, "3 is excluded: FSQ total 60");
	assert_contains(result.err,
			"the participant is column 6 (code); the items are columns 7-24");
	assert_scores("fsq --coding 0-6", "3 42.00");
}

START_TEST(settings_with_carriage_returns_alone_keep_their_lines)
{
	write_file("p.cfg", "# a comment\rname = \"p\";\rconditions = [\"rl\"];\rphases = 3;\r");
	run_fails("spiderlab check p.cfg", 2, "p.cfg:4: phases must be a list");
	write_file("p.cfg", "# a comment\rname\xc2\xa0= \"p\";\r");
	run_fails("spiderlab check p.cfg", 2, "p.cfg:2: this line has a no-break space");
}

TEST_SUITE("exports", each_tools_export_is_read_without_options,
	   a_doubt_names_the_option_that_settles_it,
	   unknown_sentences_are_taken_by_position_only_where_no_order_changes_the_score,
	   the_user_may_list_the_columns_and_is_told_of_a_slip,
	   symptoms_are_known_by_name_beside_computed_scales,
	   a_scale_from_zero_needs_a_zero_a_label_or_the_option,
	   installed_wording_names_items_and_answers, a_name_is_not_taken_for_a_summary,
	   screening_goes_by_the_code_and_converts_to_the_studys_coding,
	   settings_with_carriage_returns_alone_keep_their_lines)
