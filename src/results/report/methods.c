/* A methods section, from the protocol that the recordings hold and from what happened under it. */
#include "src/results/report/methods.h"

#include "src/base/channel.h"
#include "src/signal/heart/variability.h"
#include "src/signal/scr.h"

static bool is_described(const struct described *study, const struct participant_data *participant)
{
	return participant->protocol && !participant->absence &&
	       strcmp(participant->protocol->sha256, study->protocol->sha256) == 0;
}

static bool any_phase(const struct described *study, enum phase_kind kind)
{
	for (int visit = 0; visit < study->protocol->visit_count; visit++)
		for (int i = 0; i < study->visits[visit]->phase_count; i++)
			if (study->visits[visit]->phases[i].kind == kind)
				return true;
	return false;
}

static void write_design(const struct page *page, const struct described *study)
{
	const struct protocol *protocol = study->protocol;
	char hash[13];

	TEXT_SET(hash, "%s", protocol->sha256);
	page_write(page, "<h3>Design</h3>\n<p>");
	if (page->dataset->dry_run)
		page_write(page, "These sessions were dry runs: rehearsals or simulations. ");
	page_write(page,
		   "Exposure to a virtual scene was controlled by the program spiderlab, under "
		   "the protocol “%s” (SHA-256 checksum %s), with data from %d participant%s. ",
		   protocol->name, hash, study->people, study->people == 1 ? "" : "s");
	if (protocol->arms)
		page_write(
			page,
			"Participants were randomised once, to one of %d parallel arms, from "
			"concealed, shuffled sets of varying size (permuted-block randomisation). ",
			protocol->condition_count);
	else if (protocol->condition_count > 1 && protocol->design.kind == DESIGN_BETWEEN)
		page_write(page, "Each participant was allotted at random to one of %d methods. ",
			   protocol->condition_count);
	else if (protocol->condition_count > 1)
		page_write(
			page,
			"There were %d methods, and each block of exposure had one of them. Each "
			"participant's order was drawn at random from a balanced Latin square "
			"(Williams, 1949). ",
			protocol->condition_count);
	else
		page_write(page, "Everyone had the same method. ");

	if (protocol->condition_count > 1 && study->blinded)
		page_write(
			page,
			"The method was hidden from the operator's screen in %d of %d sessions. ",
			study->blinded, study->sessions);

	const struct study *folder = page->dataset->study;
	for (int i = 0;
	     protocol->condition_count > 1 && !page->dataset->dry_run && i < folder->stratum_count;
	     i++)
		page_write(page, "%s%s%s%s", i ? "" : "Allocation was stratified (",
			   joint(i, folder->stratum_count), folder->strata[i],
			   i + 1 == folder->stratum_count ? "). " : "");
	page_write(page, "</p>\n");
}

static void write_phase(const struct page *page, const struct phase *phase)
{
	double seconds = clock_seconds(phase->duration_ns);

	if (phase->kind == PHASE_RELAX) {
		page_write(page, "%s relax scene of %g s%s%s",
			   phase->skippable ? "an optional" : "a", seconds,
			   phase->baseline ? " as the baseline" : "",
			   phase->suds ? ", with ratings" : "");
	} else if (phase->kind == PHASE_CALIBRATION) {
		page_write(page,
			   "a calibration of at most %g s, in which the stimulus grew more intense "
			   "until distress was rated %d",
			   seconds, phase->until_suds);
	} else {
		page_write(page, "%s block of exposure of %g s",
			   phase->skippable ? "an optional" : "a", seconds);
		for (int i = 0; dataset_has_targets(page->dataset) && i < phase->target_count; i++)
			page_write(page, "%s %d for %g s%s", i ? ", then" : " (target",
				   phase->targets[i].level,
				   clock_seconds(phase->targets[i].duration_ns),
				   i + 1 == phase->target_count ? ")" : "");
		page_write(page, "%s", phase->suds ? "" : ", without ratings");
	}
}

/* The caller frees the markup. */
static char *describe_phases(struct page page, const struct protocol *visit)
{
	char *markup;
	size_t size;

	page.out = xopen_memstream(&markup, &size);
	for (int i = 0; i < visit->phase_count; i++) {
		page_write(&page, "%s", !i ? "" : i + 1 < visit->phase_count ? "; " : "; and ");
		write_phase(&page, &visit->phases[i]);
	}
	fclose(page.out);
	return markup;
}

/* Visits that follow each other with the same phases are described once. */
static void write_visits(const struct page *page, const struct described *study)
{
	const struct planned_visit *plans = study->protocol->visits;
	int count = study->protocol->visit_count;
	char *phases[MAX_VISITS];

	for (int i = 0; i < count; i++)
		phases[i] = describe_phases(*page, study->visits[i]);
	if (count > 1)
		page_write(page, "There were %d visits. ", count);
	for (int first = 0, end = 0; first < count; first = end) {
		while (end < count && strcmp(phases[end], phases[first]) == 0)
			end++;
		if (count == 1)
			page_write(page, "A session");
		else if (end == first + 1)
			page_write(page, "Visit %d, planned for day %d,", end, plans[first].day);
		else
			page_write(page, "Visits %d %s %d, planned for days ", first + 1,
				   end == first + 2 ? "and" : "to", end);
		for (int i = first; end > first + 1 && i < end; i++)
			page_write(page, "%s%d%s", joint(i - first, end - first), plans[i].day,
				   i + 1 == end ? ", each" : "");
		fprintf(page->out, *phases[first] ? " consisted of %s. " : " had no exposure%s. ",
			phases[first]);
	}
	for (int i = 0; i < count; i++)
		free(phases[i]);
}

static void write_stimulus(const struct page *page, const struct protocol *protocol)
{
	const struct attributes *attributes = &protocol->attributes;

	page_write(page, "The stimulus (%s) varied in ", protocol->stimulus);
	for (int i = 0; i < attributes->count; i++) {
		const struct attribute *attribute = &attributes->items[i];

		page_write(page, "%s", joint(i, attributes->count));
		page_words(page, attribute->name);
		for (int value = 0; value < attribute->value_count; value++)
			page_write(page, "%s%s", value ? ", " : " (", attribute->values[value]);
		page_write(page, ")");
	}
	page_write(page,
		   ". Each block began with the mildest values. In each step of %g s, at most one "
		   "attribute changed, by one value.",
		   clock_seconds(protocol->step_ns));
}

/* A lab can change its sensor in mid-study. Returns the sessions that have that kind of signal. */
static int write_recorded(const struct page *page, const struct described *study,
			  enum stream_kind kind, const char *opening)
{
	double lowest = NAN, highest = NAN;
	int sessions = 0;

	ARRAY_EACH(participant, page->dataset->participants) {
		const struct recorded_signal *stream =
			kind == STREAM_EDA ? &participant->eda : &participant->heart;

		if (!is_described(study, participant) || !stream->present || stream->kind != kind)
			continue;
		sessions++;
		lowest = fmin(lowest, stream->rate_hz > 0 ? stream->rate_hz : NAN);
		highest = fmax(highest, stream->rate_hz);
	}
	if (sessions)
		page_write(page, "%s", opening);
	if (lowest == highest)
		page_write(page, " at %g Hz", lowest);
	else if (lowest < highest)
		page_write(page, " at %g to %g Hz", lowest, highest);
	return sessions;
}

static void write_heart(const struct page *page, const struct described *study)
{
	static const char *const openings[STREAM_KIND_COUNT] = {
		[STREAM_ECG] = "An electrocardiogram (ECG) was recorded",
		[STREAM_PULSE] = "An optical pulse was recorded",
		[STREAM_INTERVALS] = "The intervals between heartbeats were recorded",
	};

	if (!study->has_heart)
		return;
	page_write(page, "<p>");
	for (enum stream_kind kind = STREAM_ECG; kind < STREAM_KIND_COUNT; kind++) {
		int sessions = write_recorded(page, study, kind, openings[kind]);

		if (sessions)
			page_write(page, " in %d of %d sessions. ", sessions, study->sessions);
	}
	page_write(
		page,
		"Beats were found automatically, and intervals that jumped from their neighbours "
		"were left out. The remaining, normal intervals of each phase gave the heart rate "
		"and its variability (Task Force, 1996): their standard deviation (SDNN), the "
		"root mean square of their successive differences (RMSSD), the percentage of "
		"those differences over 50 ms (pNN50), and the power at low (LF, 0.04 to 0.15 Hz) "
		"and high frequencies (HF, 0.15 to 0.4 Hz), by Welch's periodogram. The rate needed a "
		"phase of %d s, SDNN, RMSSD and pNN50 %d s, HF %d s and LF %d s.</p>\n",
		RATE_LEAST_S, SPREAD_LEAST_S, HF_LEAST_S, LF_LEAST_S);
}

static void write_skin(const struct page *page, const struct described *study)
{
	const struct protocol *protocol = study->protocol;

	page_write(page, "<p>Skin conductance was recorded");
	write_recorded(page, study, STREAM_EDA, "");
	page_write(page,
		   ". It counted as valid between %g and %g microsiemens (µS), with a slope "
		   "within %g µS/s and no sudden drop. Skin conductance level (SCL) was the median "
		   "of the last %g s of valid signal. During a session it was expressed as a "
		   "level, from 0 at the baseline's lowest SCL to %d at the top of the scale, ",
		   protocol->signal.min_us, protocol->signal.max_us,
		   protocol->signal.max_slope_us_per_s, clock_seconds(protocol->signal.median_ns),
		   MAX_LEVEL);
	if (any_phase(study, PHASE_CALIBRATION))
		page_write(page, "which was set by each person's calibration");
	else
		page_write(page, "which was %g µS", protocol->scale.ceiling_us);
	if (study->typed_ceilings)
		page_write(page, " (the operator set another in %d of %d sessions)",
			   study->typed_ceilings, study->sessions);
	page_write(page,
		   ". For the analysis, SCL was rescaled from 0 to %g over the range of each "
		   "session. Skin conductance responses (SCRs) were rises of at least %g µS from "
		   "trough to peak, or more in a noisy recording.</p>\n",
		   protocol->scale.post_hoc_top, SCR_THRESHOLD_US);
}

static void write_ratings(const struct page *page, const struct described *study)
{
	const char *aloud = study->rated_by_slider ? "on a slider or aloud" : "aloud";

	if (!study->rated)
		return;
	page_write(page,
		   "<p>Participants %s their distress %s, in subjective units of distress (SUDs) "
		   "from 0 to %d. A rating stood until the next.",
		   study->rated_aloud || study->rated_by_slider ? "rated" : "were asked to rate",
		   study->rated_aloud ? aloud : "on a slider", MAX_SUDS);
	if (study->protocol->invite_ns)
		page_write(page, " A rating was invited %g s before the end of each step.",
			   clock_seconds(study->protocol->invite_ns));
	page_write(page, "</p>\n");
}

static struct described describe(const struct dataset *dataset, const struct protocol *protocol)
{
	struct described study = { protocol };
	json_t *ids = json_object();

	/* The text was read once already, so it cannot fail now. */
	for (int i = 0; i < protocol->visit_count; i++) {
		study.visits[i] = protocol_for_visit(protocol, i + 1, &(struct error){ 0 });
		study.blocks += study.visits[i]->block_count;
		study.rated |= protocol_collects_suds(study.visits[i]);
	}
	ARRAY_EACH(participant, dataset->participants) {
		if (!is_described(&study, participant))
			continue;
		json_object_set_new(ids, participant->id, json_null());
		study.sessions += participant->protocol->phase_count > 0;
		study.current |= participant->current;
		study.avoids_alarm |= participant->avoids_alarm;
		study.blinded += participant->blind && participant->protocol->phase_count > 0;
		study.typed_ceilings += participant->typed_ceiling;
		study.rated_by_slider |= participant->rated_by_slider;
		study.rated_aloud |= participant->rated_aloud;
		study.has_heart |= participant->has_heart;
		study.restrained +=
			participant->restrained && participant->protocol->phase_count > 0;
		study.used_heart |= participant->used_heart;
	}
	study.people = (int)json_object_size(ids);
	json_decref(ids);
	return study;
}

static void write_procedure(const struct page *page, const struct described *study)
{
	page_write(page, "<h3>Procedure</h3>\n<p>");
	write_visits(page, study);
	write_stimulus(page, study->protocol);
	page_write(page, "</p>\n");
}

static void write_measures(const struct page *page, const struct described *study)
{
	page_write(page, "<h3>Measures</h3>\n");
	write_skin(page, study);
	write_ratings(page, study);
	write_heart(page, study);
	write_questionnaires(page, study);
}

static void (*const parts[])(const struct page *, const struct described *) = {
	write_design, write_procedure, write_measures, write_conditions, write_safety,
};

/* `first` keeps the parts of the first version, and a later one gives only those that differ. */
static void write_protocol(const struct page *page, const struct protocol *protocol, char **first)
{
	struct described study = describe(page->dataset, protocol);

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		struct page part = *page;
		char *markup;
		size_t size;

		part.out = xopen_memstream(&markup, &size);
		parts[i](&part, &study);
		fclose(part.out);
		if (!first[i] || strcmp(first[i], markup) != 0)
			fputs(markup, page->out);
		if (first[i])
			free(markup);
		else
			first[i] = markup;
	}
	for (int i = 0; i < protocol->visit_count; i++)
		protocol_free(study.visits[i]);
}

static void write_protocols(const struct page *page)
{
	const protocol_array *protocols = &page->dataset->protocols;
	char *first[COUNT_OF(parts)] = { 0 };

	for (size_t i = 0; i < protocols->count; i++) {
		if (protocols->count > 1)
			page_write(page, "<p class='concern'>Version %d of the protocol%s:</p>\n",
				   (int)i + 1, i ? ", where it differs from version 1" : "");
		write_protocol(page, protocols->items[i], first);
	}
	write_overruled(page);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		free(first[i]);
}

/* An undecided total is of another coding or of our own questions, so it is not on this scale. */
static void write_totals(const struct page *page)
{
	const struct roster *roster = &page->dataset->roster;
	double lowest = NAN, highest = NAN;
	int count = 0;

	ARRAY_EACH(person, roster->participants) {
		if (person->eligibility == ELIGIBILITY_UNDECIDED ||
		    person->eligibility == ELIGIBILITY_UNSCREENED ||
		    person->fsq_lowest != person->fsq_highest ||
		    !roster_deciding_attempt(roster, person->id, false))
			continue;
		count++;
		lowest = fmin(lowest, person->fsq_lowest);
		highest = fmax(highest, person->fsq_lowest);
	}
	if (count)
		page_write(
			page,
			" Among those who took part, the known totals (n = %d) ran from %g to %g, with answers scored %s.",
			count, lowest, highest, page->dataset->study->screening.coding);
}

/* Nothing records the cut-off that someone was screened under, so only the totals are stated. */
static void write_screening(const struct page *page)
{
	const struct study *study = page->dataset->study;
	int screened = roster_flow(&page->dataset->roster).screened;

	if (page->dataset->dry_run || !screened)
		return;
	page_write(
		page,
		"<h3>Screening</h3>\n<p>%s %d %s screened with the Fear of Spiders Questionnaire (Szymanski and O'Donohue 1995).",
		page->dataset->roster.withdrawn_screened < 0 ? "At least" : "In all,", screened,
		screened == 1 ? "person was" : "people were");
	write_totals(page);
	page_write(
		page,
		"</p>\n<p class='note'>Add the cut-off that you used, which is not recorded with a screening. The diagram of who took part goes by today's settings, which exclude a total of %d or more",
		study->screening.exclude_from);
	if (study->screening.include_from)
		page_write(page, ", or below %d", study->screening.include_from);
	page_write(page, ".</p>\n");
}

static void write_prose(const struct page *page)
{
	const struct dataset *dataset = page->dataset;

	if (!dataset->protocol)
		page_write(page,
			   "<p>The data were tables of one value a second for %d people, used as "
			   "given. The order of methods was taken from the order of each person's "
			   "columns. The tables hold no protocol, so none is described here.</p>\n",
			   (int)dataset->participants.count);
	write_screening(page);
	write_protocols(page);
	page_write(page, "<h3>Analysis</h3>\n<p>");
	ROWS_EACH(sentence, json_object_get(page->results, "methods"))
	page_write(page, "%s ", json_string_value(sentence));
	page_write(page, "The analysis was made with %s.</p>\n", PACKAGE_STRING);
}

void write_methods(const struct page *page)
{
	struct page prose = *page;
	char *markup;
	size_t size;

	prose.out = xopen_memstream(&markup, &size);
	write_prose(&prose);
	fclose(prose.out);
	fputs(markup, page->out);
	write_references(page, markup);
	free(markup);
}
