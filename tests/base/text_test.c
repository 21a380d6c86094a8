#include "src/base/text.h"
#include "tests/support/suite.h"

START_TEST(escape_sequences_do_not_survive)
{
	char text[] = "a\033[2J\xc2\x9b"
		      "b\xff\n\xc3\xa9";

	ck_assert_str_eq(text_make_printable(text), "a?[2J?b? \xc3\xa9");
}

START_TEST(truncation_keeps_characters_whole)
{
	char text[5];

	TEXT_SET(text, "ab%s", "\xe2\x82\xac");
	ck_assert_str_eq(text, "ab");
	TEXT_SET(text, "a%sb", "\xe2\x82\xac");
	ck_assert_str_eq(text, "a\xe2\x82\xac");
}

START_TEST(overlong_and_surrogate_forms_are_not_utf8)
{
	ck_assert(text_is_utf8("\xf0\x9f\x95\xb7 \xc2\xb5S"));
	ck_assert(!text_is_utf8("\xc0\xaf"));
	ck_assert(!text_is_utf8("\xed\xa0\x80"));
	ck_assert(!text_is_utf8("\xf8\x90\x80\x80"));
	ck_assert(!text_is_utf8("\xe2\x82"));
}

START_TEST(numbers_are_whole_finite_and_decimal)
{
	double number;

	ck_assert(text_to_number(" 1.5e1\r", &number));
	ck_assert_double_eq(number, 15);
	ck_assert(!text_to_number("1,5", &number));
	ck_assert(!text_to_number("nan", &number));
	ck_assert(!text_to_number("0x10", &number));
	ck_assert(!text_to_number("", &number));
}

TEST_SUITE("text", escape_sequences_do_not_survive, truncation_keeps_characters_whole,
	   overlong_and_surrogate_forms_are_not_utf8, numbers_are_whole_finite_and_decimal)
