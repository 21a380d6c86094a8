#include "src/signal/trace.h"

#include "src/base/memory.h"
#include "src/signal/artefact.h"
#include "src/signal/contact.h"
#include "src/signal/median.h"

static void mask(struct trace_point *point, enum signal_fault fault)
{
	if (point->fault == SIGNAL_GOOD)
		point->fault = fault;
}

struct judge {
	struct artefact_watch artefacts;
	struct contact_watch contact;
	size_t doubted; /* the first point of a fall that may yet prove to be lost contact */
};

/* With hindsight, contact was lost from when the signal began to sink. */
static void judge_bin(struct judge *judge, const struct signal_rules *rules, const struct bin *bin,
		      struct trace_point *points, size_t index)
{
	points[index].fault = artefact_check(&judge->artefacts, rules, bin);
	if (bin->flags & BIN_IN_BASELINE)
		contact_forget(&judge->contact);
	contact_check(&judge->contact, rules, bin, points[index].fault);
	if (judge->contact.lost)
		for (size_t i = judge->doubted; i <= index; i++)
			mask(&points[i], SIGNAL_CONTACT_LOST);
	if (!judge->contact.sinking)
		judge->doubted = index + 1;
}

static void judge_bins(struct trace *trace, const struct bin *bins,
		       const struct signal_rules *rules)
{
	struct judge judge = { 0 };
	int64_t valued_ns = NEVER_NS;

	for (size_t i = 0; i < trace->count; i++) {
		const struct bin *bin = &bins[i];
		struct trace_point *point = &trace->points[i];
		bool valued = isfinite(bin->eda_us);

		*point = (struct trace_point){ bin->time_ns, bin->eda_us, NAN,
					       valued ? SIGNAL_GOOD : SIGNAL_SILENT, false };
		if (trace->masking == TRACE_MASKED && (valued || bin->flags & SAMPLE_OPEN))
			judge_bin(&judge, rules, bin, trace->points, i);
		if (valued) {
			point->after_gap = bin->time_ns - rules->silence_ns > valued_ns;
			valued_ns = bin->time_ns;
		}
	}
}

bool trace_is_disturbed(const struct trace_point *point)
{
	return point->fault != SIGNAL_GOOD && point->fault != SIGNAL_SILENT &&
	       point->fault != SIGNAL_STUCK;
}

/* As live, what is wrong before the first valid bin begins no hold. */
static void mask_around_artefacts(struct trace *trace, int64_t hold_ns)
{
	struct trace_point *points = trace->points;
	const struct trace_point *cause = NULL;
	size_t first = 0;

	while (first < trace->count && points[first].fault != SIGNAL_GOOD)
		first++;
	for (size_t i = first, masked_to = first; i < trace->count; i++) {
		/* Lost contact has its hold already. */
		if (trace_is_disturbed(&points[i]) && points[i].fault != SIGNAL_CONTACT_LOST) {
			cause = &points[i];
			for (size_t j = i;
			     j-- > masked_to && cause->time_ns - points[j].time_ns <= hold_ns;)
				mask(&points[j], cause->fault);
			masked_to = i;
		} else if (cause && points[i].time_ns - cause->time_ns <= hold_ns) {
			mask(&points[i], cause->fault);
		}
	}
}

static void find_scl(struct trace *trace, const struct bin *bins, int64_t window_ns)
{
	struct median *median = median_new(window_ns);
	struct trace_point *points = trace->points;

	for (size_t i = 0, ahead = 0; i < trace->count; i++) {
		int64_t end_ns = points[i].time_ns + window_ns / 2;

		if (points[i].fault != SIGNAL_GOOD)
			continue;
		for (; ahead < trace->count && points[ahead].time_ns < end_ns + BIN_NS / 2; ahead++)
			if (points[ahead].fault == SIGNAL_GOOD)
				median_add(median, &bins[ahead]);
		median_advance(median, end_ns);
		points[i].scl_us = median_value(median);
	}
	median_free(median);
}

struct trace trace_judge(const struct bin *bins, size_t count, const struct signal_rules *rules,
			 enum trace_masking masking)
{
	struct trace trace = { xcalloc(count, sizeof *trace.points), count, masking };

	judge_bins(&trace, bins, rules);
	mask_around_artefacts(&trace, rules->hold_ns);
	return trace;
}

struct trace trace_new(const struct bin *bins, size_t count, const struct signal_rules *rules,
		       enum trace_masking masking)
{
	struct trace trace = trace_judge(bins, count, rules, masking);

	find_scl(&trace, bins, rules->median_ns);
	return trace;
}

void trace_free(struct trace *trace)
{
	free(trace->points);
	*trace = (struct trace){ 0 };
}
