#include "src/study/record/fields.h"

static const char *const check_state_names[] = { "open", "under_way", "passed", "waived" };
static const char *const confirmation_names[] = { "confirmed", "awaited", "overdue" };

#define NAMED(name, member, type)                                                          \
	{                                                                                  \
		name, type, offsetof(RECORD, member), sizeof((RECORD *)0)->member, NULL, 0 \
	}
#define FIELD(member, type) NAMED(#member, member, type)
#define NAMED_ENUM(name, member, names)                                                         \
	{                                                                                       \
		name, FIELD_ENUM, offsetof(RECORD, member), sizeof(int), names, COUNT_OF(names) \
	}
#define ENUM(member, names) NAMED_ENUM(#member, member, names)

#define RECORD struct second
const struct record_field second_fields[] = {
	FIELD(time_ns, FIELD_INT64),	ENUM(state, state_names),
	FIELD(phase, FIELD_PHASE),	FIELD(take, FIELD_INT),
	FIELD(exposing, FIELD_BOOL),	FIELD(condition, FIELD_TEXT),
	FIELD(target, FIELD_OPTIONAL),	FIELD(eda_us, FIELD_NUMBER),
	FIELD(scl_us, FIELD_NUMBER),	FIELD(level, FIELD_NUMBER),
	FIELD(suds, FIELD_OPTIONAL),	FIELD(suds_spoken, FIELD_BOOL),
	FIELD(suds_fresh, FIELD_BOOL),	FIELD(valid, FIELD_BOOL),
	FIELD(heart_bpm, FIELD_NUMBER), { 0 },
};

#undef RECORD
#define RECORD struct step
const struct record_field step_fields[] = {
	NAMED("step", index, FIELD_INT),
	FIELD(phase, FIELD_PHASE),
	FIELD(take, FIELD_INT),
	FIELD(time_ns, FIELD_INT64),
	FIELD(shown_ns, FIELD_INT64),
	FIELD(end_ns, FIELD_INT64),
	FIELD(condition, FIELD_TEXT),
	FIELD(target, FIELD_OPTIONAL),
	FIELD(spider, FIELD_SPIDER),
	ENUM(result, step_result_names),
	FIELD(valid_share, FIELD_NUMBER),
	FIELD(mean_us, FIELD_NUMBER),
	FIELD(mean_level, FIELD_NUMBER),
	FIELD(reward, FIELD_NUMBER),
	FIELD(decided, FIELD_BOOL),
	FIELD(next, FIELD_SPIDER),
	FIELD(explored, FIELD_BOOL),
	FIELD(reason, FIELD_TEXT),
	FIELD(fear, FIELD_PER_ATTRIBUTE),
	FIELD(fear_sd, FIELD_PER_ATTRIBUTE),
	FIELD(felt, FIELD_NUMBER),
	FIELD(felt_sd, FIELD_NUMBER),
	FIELD(trust_ratings, FIELD_NUMBER),
	FIELD(trust_skin, FIELD_NUMBER),
	FIELD(trust_heart, FIELD_NUMBER),
	{ 0 },
};

#undef RECORD
#define RECORD struct event
const struct record_field event_fields[] = {
	FIELD(time_ns, FIELD_INT64), NAMED_ENUM("event", kind, event_names),
	FIELD(which, FIELD_WHICH),   FIELD(number, FIELD_INT),
	FIELD(value, FIELD_NUMBER),  FIELD(peak, FIELD_NUMBER),
	FIELD(text, FIELD_TEXT),     { 0 },
};

#undef RECORD
#define RECORD struct identity
const struct record_field identity_fields[] = {
	FIELD(participant, FIELD_TEXT), FIELD(visit, FIELD_INT),
	FIELD(attempt, FIELD_INT),	FIELD(arm, FIELD_TEXT),
	FIELD(stratum, FIELD_TEXT),	FIELD(dry_run, FIELD_BOOL),
	FIELD(blind, FIELD_BOOL),	FIELD(speed, FIELD_NUMBER),
	FIELD(seed, FIELD_INT64),	NAMED("conditions", order, FIELD_ORDER),
	FIELD(host, FIELD_TEXT),	FIELD(opened_at, FIELD_TEXT),
	FIELD(program, FIELD_TEXT),	{ 0 },
};

#undef RECORD
#define RECORD struct stream
const struct record_field stream_fields[] = {
	FIELD(name, FIELD_TEXT),       FIELD(unit, FIELD_TEXT),
	FIELD(source, FIELD_TEXT),     FIELD(route, FIELD_TEXT),
	FIELD(formula, FIELD_TEXT),    FIELD(rate_hz, FIELD_NUMBER),
	ENUM(kind, stream_kind_names), { 0 },
};

#undef RECORD
#define RECORD struct status
#define CHECK(name, check) NAMED_ENUM("check_" name, checks[check], check_state_names)
const struct record_field status_fields[] = {
	ENUM(state, state_names),
	ENUM(outcome, outcome_names),
	ENUM(cause, cause_names),
	FIELD(message, FIELD_TEXT),
	FIELD(halts, FIELD_INT),
	CHECK("eligibility", CHECK_ELIGIBLE),
	CHECK("consent", CHECK_CONSENT),
	CHECK("forms", CHECK_FORMS),
	CHECK("signal", CHECK_SIGNAL),
	CHECK("breath", CHECK_BREATH),
	CHECK("host", CHECK_HOST),
	CHECK("slider", CHECK_SLIDER),
	CHECK("stop", CHECK_STOP),
	CHECK("disk", CHECK_DISK),
	FIELD(time_ns, FIELD_INT64),
	FIELD(phase, FIELD_PHASE),
	FIELD(take, FIELD_INT),
	FIELD(rebaselining, FIELD_BOOL),
	FIELD(phase_elapsed_ns, FIELD_INT64),
	FIELD(step_left_ns, FIELD_INT64),
	FIELD(forms_phase, FIELD_OPTIONAL),
	FIELD(exposing, FIELD_BOOL),
	ENUM(confirmation, confirmation_names),
	FIELD(condition, FIELD_TEXT),
	FIELD(target, FIELD_OPTIONAL),
	FIELD(spider, FIELD_SPIDER),
	FIELD(wish, FIELD_SPIDER),
	NAMED("signal_fault", signal.fault, FIELD_INT),
	NAMED("stuck_warning", signal.stuck_warning, FIELD_BOOL),
	NAMED("sinking", signal.sinking, FIELD_BOOL),
	NAMED("eda_us", signal.eda_us, FIELD_NUMBER),
	NAMED("scl_us", signal.scl_us, FIELD_NUMBER),
	NAMED("scl_age_ns", signal.age_ns, FIELD_INT64),
	NAMED("rate_hz", signal.rate_hz, FIELD_NUMBER),
	NAMED("heart_quality", heart.quality, FIELD_INT),
	NAMED("heart_bpm", heart.rate_bpm, FIELD_NUMBER),
	FIELD(level, FIELD_NUMBER),
	FIELD(floor_us, FIELD_NUMBER),
	FIELD(ceiling_us, FIELD_NUMBER),
	FIELD(suds, FIELD_OPTIONAL),
	FIELD(suds_spoken, FIELD_BOOL),
	FIELD(suds_alarm, FIELD_BOOL),
	FIELD(last_suds, FIELD_OPTIONAL),
	FIELD(rated_ns, FIELD_INT64),
	FIELD(rating_awaited, FIELD_BOOL),
	FIELD(invited, FIELD_BOOL),
	FIELD(out_of_reach, FIELD_BOOL),
	FIELD(barring, FIELD_BOOL),
	FIELD(all_barred, FIELD_BOOL),
	FIELD(alarm_overruled, FIELD_BOOL),
	{ 0 },
};

#undef RECORD
#define RECORD struct health
const struct record_field health_fields[] = {
	NAMED("sensor_good", sensor.good, FIELD_BOOL),
	NAMED("sensor_detail", sensor.detail, FIELD_TEXT),
	NAMED("host_good", host.good, FIELD_BOOL),
	NAMED("host_detail", host.detail, FIELD_TEXT),
	NAMED("disk_good", disk.good, FIELD_BOOL),
	NAMED("disk_detail", disk.detail, FIELD_TEXT),
	NAMED("heart_good", heart.good, FIELD_BOOL),
	NAMED("heart_detail", heart.detail, FIELD_TEXT),
	NAMED("lsl_good", lsl.good, FIELD_BOOL),
	NAMED("lsl_detail", lsl.detail, FIELD_TEXT),
	NAMED("trigger_good", trigger.good, FIELD_BOOL),
	NAMED("trigger_detail", trigger.detail, FIELD_TEXT),
	FIELD(host_delay_ns, FIELD_INT64),
	FIELD(unsaved_ns, FIELD_INT64),
	FIELD(consoles, FIELD_INT),
	{ 0 },
};
