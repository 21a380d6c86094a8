#include "src/record/player.h"

#include "src/record/fields.h"

/* Another machine's libm may round the last bits differently. */
#define TOLERANCE 1e-9

struct timed_input {
	int64_t arrived_ns;
	struct input input;
};

struct player {
	struct recording *recording;
	struct history recorded;
	ARRAY(struct timed_input) inputs;

	struct session *session;
	size_t applied;
	int64_t now_ns; /* on the engine's clock */
	struct view view;
};

static void keep_input(void *context, int64_t arrived_ns, const struct input *input)
{
	struct player *player = context;
	struct timed_input kept = { arrived_ns, *input };

	kept.input.text = *input->text ? xstrdup(input->text) : NULL;
	ARRAY_PUSH(player->inputs, kept);
}

static void keep_second(void *context, const struct second *second)
{
	history_add_second(context, second);
}

static void keep_step(void *context, const struct step *step)
{
	history_add_step(context, step);
}

static void rewind_session(struct player *player)
{
	const struct recording *recording = player->recording;
	const struct identity *identity = &recording->identity;
	struct session_plan plan = { recording->protocol, identity->order, identity->seed,
				     identity->dry_run, identity->rate_hz };
	struct effects effects = { &player->view.history, .second = keep_second,
				   .step = keep_step };

	session_free(player->session);
	history_clear(&player->view.history);
	player->view.history.origin_ns = recording->origin_ns;
	player->session = session_new(&plan, &effects);
	player->applied = 0;
	player->now_ns = 0;
	player->view.health = (struct health){ .disk.good = true, .host_delay_ns = NEVER_NS };
}

struct player *player_new(struct recording *recording, struct error *err)
{
	struct player *player = xcalloc(1, sizeof *player);

	player->recording = recording;
	player->view.protocol = recording->protocol;
	player->view.identity = recording->identity;
	/* One transaction, since the session may still be running. */
	bool ok = database_execute(recording->db, "BEGIN", err) &&
		  recording_refresh(recording, err) &&
		  recording_read_history(recording, &player->recorded, err) &&
		  recording_read_inputs(recording, keep_input, player, err) &&
		  database_execute(recording->db, "COMMIT", err);

	if (!ok) {
		player_free(player);
		return NULL;
	}
	rewind_session(player);
	player_seek(player, 0);
	return player;
}

void player_free(struct player *player)
{
	if (!player)
		return;
	for (size_t i = 0; i < player->inputs.count; i++)
		free((char *)player->inputs.items[i].input.text);
	free(player->inputs.items);
	session_free(player->session);
	history_clear(&player->recorded);
	history_clear(&player->view.history);
	free(player);
}

/* What follows the end, such as the time spent on forms, has nothing to show. */
int64_t player_length_ns(const struct player *player)
{
	for (size_t i = 0; i < player->recorded.events.count; i++)
		if (player->recorded.events.items[i].kind == EVENT_END &&
		    player->recording->started)
			return player->recorded.events.items[i].time_ns;
	return player->recording->length_ns;
}

static void apply(struct player *player, const struct timed_input *timed)
{
	const struct input *input = &timed->input;
	struct health *health = &player->view.health;
	struct error refusal;

	session_apply(player->session, timed->arrived_ns, input, &refusal);
	if (input->kind == INPUT_HOST_UP || input->kind == INPUT_HOST_DOWN)
		device_health_set(&health->host, input->kind == INPUT_HOST_UP, input->text);
	else if (input->kind == INPUT_DISK)
		device_health_set(&health->disk, input->value, input->text);
}

/* Events are shown as they were recorded, since not all of them came from the session. */
static void reveal_events(struct player *player, int64_t time_ns)
{
	struct history *shown = &player->view.history;

	while (shown->events.count < player->recorded.events.count &&
	       player->recorded.events.items[shown->events.count].time_ns <= time_ns)
		ARRAY_PUSH(shown->events, player->recorded.events.items[shown->events.count]);
}

void player_seek(struct player *player, int64_t time_ns)
{
	const struct recording *recording = player->recording;

	time_ns = time_ns < 0 ? 0 : time_ns > recording->length_ns ? recording->length_ns : time_ns;
	if (recording->origin_ns + time_ns < player->now_ns)
		rewind_session(player);
	player->now_ns = recording->origin_ns + time_ns;
	while (player->applied < player->inputs.count &&
	       player->inputs.items[player->applied].arrived_ns <= player->now_ns)
		apply(player, &player->inputs.items[player->applied++]);
	session_advance(player->session, player->now_ns);
	reveal_events(player, time_ns);
	player->view.status = *session_status(player->session);
	player->view.health.sensor.good = player->view.status.signal.fault != SIGNAL_SILENT;
}

const struct view *player_view(const struct player *player)
{
	return &player->view;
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

static bool compare_row(const struct player *player, const struct record_field *fields,
			const void *recorded, const void *computed, const char *what, size_t index,
			struct error *err)
{
	char recorded_text[FIELD_SCRATCH_SIZE], computed_text[FIELD_SCRATCH_SIZE];

	for (const struct record_field *field = fields; field->name; field++) {
		struct field_value was =
			field_get(field, recorded, player->view.protocol, recorded_text);
		struct field_value is =
			field_get(field, computed, player->view.protocol, computed_text);

		if (!values_agree(was, is))
			return fail(
				err,
				"%s %zu differs: its %s was recorded as %s, but the recorded inputs give %s "
				"(recorded by version %s)",
				what, index + 1, field->name, describe(was, recorded_text),
				describe(is, computed_text), player->view.identity.program);
	}
	return true;
}

bool player_verify(struct player *player, int *decisions, struct error *err)
{
	const struct history *was = &player->recorded, *is = &player->view.history;

	player_seek(player, player->recording->length_ns);
	*decisions = 0;
	for (size_t i = 0; i < was->steps.count && i < is->steps.count; i++) {
		if (!compare_row(player, step_fields, &was->steps.items[i], &is->steps.items[i],
				 "step", i, err))
			return false;
		*decisions += was->steps.items[i].decided;
	}
	for (size_t i = 0; i < was->seconds.count && i < is->seconds.count; i++)
		if (!compare_row(player, second_fields, &was->seconds.items[i],
				 &is->seconds.items[i], "second", i, err))
			return false;
	if (was->steps.count != is->steps.count || was->seconds.count != is->seconds.count)
		return fail(
			err,
			"the recording has %zu steps and %zu seconds, but its inputs give %zu and %zu",
			was->steps.count, was->seconds.count, is->steps.count, is->seconds.count);
	return player->view.status.outcome == player->recording->outcome ||
	       fail(err,
		    "the outcome differs: it was recorded as %s, but the recorded inputs give %s",
		    outcome_names[player->recording->outcome],
		    outcome_names[player->view.status.outcome]);
}
