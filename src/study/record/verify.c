#include "src/study/record/verify.h"

#include "src/study/record/fields.h"

/* Another machine's libm may round the last bits differently. */
#define TOLERANCE 1e-9

static void apply(void *session, int64_t arrived_ns, const struct input *input)
{
	session_apply(session, arrived_ns, input, &(struct error){ 0 });
}

static void keep_second(void *context, const struct second *second)
{
	history_add_second(context, second);
}

static void keep_step(void *context, const struct step *step)
{
	history_add_step(context, step);
}

static bool recompute(struct recording *recording, struct history *history, enum outcome *outcome,
		      struct error *err)
{
	const struct identity *identity = &recording->identity;
	struct session_plan plan = { recording->protocol, identity->order, identity->seed,
				     identity->dry_run, identity->eda.rate_hz };
	struct effects effects = { history, .second = keep_second, .step = keep_step };
	struct session *session = session_new(&plan, &effects);

	history->origin_ns = recording->origin_ns;
	bool ok = recording_read_inputs(recording, apply, session, err);

	session_advance(session, recording->origin_ns + recording->length_ns);
	*outcome = session_status(session)->outcome;
	session_free(session);
	return ok;
}

static bool values_agree(struct field_value a, struct field_value b)
{
	return a.type == b.type && a.integer == b.integer &&
	       fabs(a.number - b.number) <= TOLERANCE &&
	       (a.type != VALUE_TEXT || strcmp(a.text, b.text) == 0);
}

static const char *describe(struct field_value value, char *text)
{
	if (value.type == VALUE_TEXT)
		return value.text;
	text_format(text, FIELD_SCRATCH_SIZE, "%.12g", value.number + (double)value.integer);
	return value.type == VALUE_MISSING ? "nothing" : text;
}

static bool compare_row(const struct protocol *protocol, const struct record_field *fields,
			const void *recorded, const void *computed, const char *what, size_t index,
			struct error *err)
{
	char recorded_text[FIELD_SCRATCH_SIZE], computed_text[FIELD_SCRATCH_SIZE];

	for (const struct record_field *field = fields; field->name; field++) {
		struct field_value was = field_get(field, recorded, protocol, recorded_text);
		struct field_value is = field_get(field, computed, protocol, computed_text);

		/* Another version may word the same decision differently. */
		if (!values_agree(was, is) && strcmp(field->name, "reason") != 0)
			return fail(
				err,
				"%s %zu differs: its %s was recorded as %s, but the recorded inputs give %s",
				what, index + 1, field->name, describe(was, recorded_text),
				describe(is, computed_text));
	}
	return true;
}

static bool compare(const struct protocol *protocol, const struct history *was,
		    const struct history *is, struct error *err)
{
	for (size_t i = 0; i < was->steps.count && i < is->steps.count; i++)
		if (!compare_row(protocol, step_fields, &was->steps.items[i], &is->steps.items[i],
				 "step", i, err))
			return false;
	for (size_t i = 0; i < was->seconds.count && i < is->seconds.count; i++)
		if (!compare_row(protocol, second_fields, &was->seconds.items[i],
				 &is->seconds.items[i], "second", i, err))
			return false;
	if (was->steps.count != is->steps.count || was->seconds.count != is->seconds.count)
		return fail(
			err,
			"the recording has %zu steps and %zu seconds, but its inputs give %zu and %zu",
			was->steps.count, was->seconds.count, is->steps.count, is->seconds.count);
	return true;
}

/* No earlier rule or agent is kept, so a difference from another version proves nothing. */
static bool explain_difference(const struct recording *recording, struct error *err)
{
	if (strcmp(recording->identity.program, PACKAGE_VERSION) == 0)
		return false;
	return fail(
		err,
		"this session was recorded by the earlier version %s, whose safety rules and methods are not kept, "
		"so it cannot be verified. That is no sign of damage, and replay and export "
		"show it as it was recorded. Under today's rules, %s",
		recording->identity.program, err->message);
}

bool recording_verify(struct recording *recording, int *decisions, struct error *err)
{
	struct history was = { 0 }, is = { 0 };
	enum outcome outcome;
	/* One transaction, since the session may still be running. */
	bool ok = database_execute(recording->db, "BEGIN", err) &&
		  recording_refresh(recording, err) &&
		  recording_read_history(recording, &was, err) &&
		  recompute(recording, &is, &outcome, err) &&
		  database_execute(recording->db, "COMMIT", err);

	if (ok && !compare(recording->protocol, &was, &is, err))
		ok = explain_difference(recording, err);
	if (ok && outcome != recording->outcome)
		ok = fail(err,
			  "the outcome differs: it was recorded as %s, but the recorded inputs give %s",
			  outcome_names[recording->outcome], outcome_names[outcome]) ||
		     explain_difference(recording, err);
	*decisions = 0;
	ARRAY_EACH(step, was.steps)
		*decisions += step->decided;
	history_clear(&was);
	history_clear(&is);
	return ok;
}
