/* A section for each person. Their recordings are read again here, and not kept. */
#include "src/results/analysis/findings.h"
#include "src/results/report/page.h"
#include "src/session/event_words.h"
#include "src/study/quality.h"
#include "src/study/wellbeing.h"

#include <strings.h>

/* Preflight is full of devices that come and go. */
static bool is_routine(const struct event *event)
{
	enum event_kind kind = event->kind;
	bool device = kind == EVENT_SIGNAL || kind == EVENT_SENSOR || kind == EVENT_HOST ||
		      kind == EVENT_CONSOLE || kind == EVENT_HEART_SENSOR;

	return event_is_routine(event) || kind == EVENT_CHECK || (device && event->time_ns <= 0);
}

static bool is_notable(const struct event *event)
{
	return event_is_departure(event) || event->kind == EVENT_ALARM ||
	       event->kind == EVENT_NOTE || event->kind == EVENT_MARKER ||
	       event->kind == EVENT_WARNING;
}

static void write_events(const struct page *page, const struct recorded_session *session)
{
	page_write(page, "<table class='events'><thead><tr><th>Time</th>"
			 "<th class='text'>Event</th></tr></thead><tbody>\n");
	ARRAY_EACH(event, session->history.events)
		if (!is_routine(event))
			page_write(page,
				   "<tr><td>%.1f s</td><td class='text%s'><b>%s</b> %s</td></tr>\n",
				   clock_seconds(event->time_ns),
				   event_is_departure(event) ? " concern" : "",
				   label_of_name(event_label(event)).text,
				   event_explain(session->recording->protocol, event).text);
	page_write(page, "</tbody></table>\n");
}

static void write_remarks(const struct page *page, const char *title, const char *const *labels,
			  const struct remark *remarks, int count)
{
	page_write(page, "<table class='remarks' aria-label='%s'>\n", title);
	for (int i = 0; i < count; i++)
		if (*remarks[i].text)
			page_write(
				page,
				"<tr><td class='text'>%s %s</td><td class='text%s'>%s</td></tr>\n",
				remark_sign(&remarks[i]), labels[i],
				remarks[i].concern ? " concern" : "", remarks[i].text);
	page_write(page, "</table>\n");
}

static void write_free_text(const struct page *page, const struct form_rows *forms)
{
	ARRAY_EACH(row, forms->answers)
		if (row->free_text && *row->value)
			page_write(page, "<p class='note'>%s: <q>%s</q></p>\n",
				   *row->item->cue ? row->item->cue
						   : label_of_name(row->item->id).text,
				   row->value);
}

static struct wellbeing assess_wellbeing(const struct page *page,
					 const struct recorded_session *session)
{
	struct fsq_reference reference = { 0 };

	ARRAY_EACH(person, page->dataset->roster.participants)
		if (strcasecmp(person->id, session->recording->identity.participant) == 0)
			reference = fsq_reference_of(page->dataset->study, person);
	return wellbeing_assess(session, reference);
}

static void write_identity(const struct page *page, const struct recording *recording)
{
	const struct identity *identity = &recording->identity;
	char order[ORDER_TEXT_SIZE];

	order_to_text(recording->protocol, &identity->order, order);
	page_write(page, "<p class='note'>%s · sensor: %s · protocol: %s</p>\n",
		   describe_order(order).text, identity->eda.source, recording->protocol->name);
}

static void write_exposure(const struct page *page, const struct recorded_session *session)
{
	struct quality quality = quality_assess(session);
	struct page visit = page_of_visit(page, session->recording->identity.visit);

	draw_session(&visit, session);
	write_remarks(page, "Quality", quality_topic_labels, quality.findings, QUALITY_TOPIC_COUNT);
	write_events(page, session);
}

static bool write_recording(const struct page *page, const char *path, struct error *err)
{
	struct recorded_session *session = recorded_session_open(path, NULL, err);

	if (!session)
		return false;

	struct wellbeing wellbeing = assess_wellbeing(page, session);
	bool exposed = session->recording->protocol->phase_count > 0;

	if (exposed)
		write_identity(page, session->recording);
	write_remarks(page, "Wellbeing", wellbeing_topic_labels, wellbeing.remarks,
		      WELLBEING_TOPIC_COUNT);
	write_free_text(page, &session->rows);
	if (exposed)
		write_exposure(page, session);
	recorded_session_close(session);
	return true;
}

static void write_table_participant(const struct page *page,
				    const struct participant_data *participant)
{
	page_write(page, "<p class='note'>%s</p>\n", describe_order(participant->order).text);
	for (int trace = 0; trace < TRACE_COUNT; trace++)
		draw_participant_course(page, participant, trace);
}

/* One attempt that the report shows. */
struct entry {
	const char *id;
	int visit, attempt;
	const struct participant_data *analysed;
	const struct omission *omission; /* or else this */
};

typedef ARRAY(struct entry) entry_array;

static const char *ending_of(const struct entry *entry)
{
	return outcome_words(entry->omission ? entry->omission->outcome
					     : outcome_names[entry->analysed->outcome]);
}

static int compare_entries(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;
	int by_id = strverscmp(left->id, right->id);

	return by_id			     ? by_id
	       : left->visit != right->visit ? left->visit - right->visit
					     : left->attempt - right->attempt;
}

static entry_array list_entries(const struct dataset *dataset)
{
	entry_array entries = { 0 };

	ARRAY_EACH(participant, dataset->participants)
		if (!participant->absence)
			ARRAY_PUSH(entries,
				   (struct entry){ participant->id, participant->visit,
						   participant->attempt, .analysed = participant });
	ARRAY_EACH(omission, dataset->omissions)
		ARRAY_PUSH(entries,
			   (struct entry){ omission->attempt->participant, omission->attempt->visit,
					   omission->attempt->number, .omission = omission });
	if (entries.count > 0)
		qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
	return entries;
}

/* A withdrawal knows whom a report holds by an id that follows a tag, as it does here. */
static void open_person(const struct page *page, const struct entry *first, const struct entry *end)
{
	char title[LABEL_SIZE];
	bool analysed = false, stopped = false, cut_short = false;

	for (const struct entry *entry = first; entry < end; entry++) {
		const struct participant_data *data = entry->analysed;

		analysed |= data != NULL;
		stopped |= data && data->stops.count > 0;
		cut_short |= data && data->recording_path && data->outcome != OUTCOME_COMPLETE;
	}
	TEXT_SET(title, "%s%s%s%s", first->id, analysed ? "" : " · not analysed",
		 stopped ? " · had a stop" : "", cut_short ? " · cut short" : "");
	page_open_fold(page, 3, title);
}

static bool write_entry(const struct page *page, const struct entry *entry, struct error *err)
{
	const struct omission *omission = entry->omission;

	if (!omission && !entry->analysed->recording_path) {
		write_table_participant(page, entry->analysed);
		return true;
	}
	page_write(page, page->dataset->visits.count ? "<h4>Visit %d, attempt " : "<h4>Attempt ",
		   entry->visit);
	page_write(page, "%d (%s", entry->attempt, ending_of(entry));
	page_write(page, omission ? "), not analysed: %s</h4>\n" : ")</h4>\n",
		   omission ? omission->why : "");
	if (!omission)
		return write_recording(page, entry->analysed->recording_path, err);
	return !omission->readable || write_recording(page, omission->attempt->recording_path, err);
}

static void write_line(const struct page *page, const char *label, const struct remark *remark)
{
	page_write(page, "<p class='%s'>%s %s: %s</p>", remark->concern ? "concern" : "",
		   remark_sign(remark), label, remark->text);
}

/* All of their wellbeing, but of quality and events only what was out of the ordinary. */
static void write_brief(const struct page *page, const struct recorded_session *session)
{
	struct wellbeing wellbeing = assess_wellbeing(page, session);

	for (int i = 0; i < WELLBEING_TOPIC_COUNT; i++)
		if (*wellbeing.remarks[i].text)
			write_line(page, wellbeing_topic_labels[i], &wellbeing.remarks[i]);
	write_free_text(page, &session->rows);
	if (!session->recording->protocol->phase_count)
		return;

	struct quality quality = quality_assess(session);
	for (int i = 0; i < QUALITY_TOPIC_COUNT; i++)
		if (*quality.findings[i].text &&
		    (quality.findings[i].concern || quality.findings[i].unknown))
			write_line(page, quality_topic_labels[i], &quality.findings[i]);
	ARRAY_EACH(event, session->history.events)
		if (is_notable(event))
			page_write(page, "<p>At %.0f s, %s: %s</p>", clock_seconds(event->time_ns),
				   event_label(event),
				   event_explain(session->recording->protocol, event).text);
}

/* The page leaves these out, but the folder of figures has them. */
static void keep_figures(const struct page *page, const struct recorded_session *session)
{
	struct page aside = page_of_visit(page, session->recording->identity.visit);

	aside.out = NULL;
	draw_session(&aside, session);
}

typedef ARRAY(struct recorded_session *) session_array;

/* Adds the session to `exposures` if it had phases. */
static bool write_visit_row(const struct page *page, const struct entry *entry,
			    session_array *exposures, struct error *err)
{
	const struct omission *omission = entry->omission;
	struct recorded_session *session = NULL;

	if (!omission || omission->readable) {
		session = recorded_session_open(omission ? omission->attempt->recording_path
							 : entry->analysed->recording_path,
						NULL, err);
		if (!session)
			return false;
	}
	page_write(page, "<tr><td class='text'>Visit %d", entry->visit);
	page_write(page, entry->attempt > 1 || omission ? ", attempt %d (" : " (", entry->attempt);
	page_write(page, "%s)</td><td class='text'>", ending_of(entry));
	if (omission)
		page_write(page, "<p class='concern'>Not analysed: %s</p>", omission->why);
	if (session)
		write_brief(page, session);
	page_write(page, "</td></tr>\n");
	if (session && session->history.seconds.count)
		ARRAY_PUSH(*exposures, session);
	else
		recorded_session_close(session);
	return true;
}

static bool write_visits(const struct page *page, const struct entry *first,
			 const struct entry *end, struct error *err)
{
	session_array exposures = { 0 };
	bool ok = true;

	page_write(page, "<table class='brief' aria-label='Visits'>\n");
	for (const struct entry *entry = first; ok && entry < end; entry++)
		ok = write_visit_row(page, entry, &exposures, err);
	page_write(page, "</table>\n");
	draw_visits(page, (const struct recorded_session *const *)exposures.items, exposures.count);
	ARRAY_EACH(session, exposures) {
		if (page->folder)
			keep_figures(page, *session);
		recorded_session_close(*session);
	}
	free(exposures.items);
	return ok;
}

static bool has_several_exposures(const struct dataset *dataset)
{
	int count = 0;

	ARRAY_EACH(visit, dataset->visits)
		count += visit->protocol->phase_count > 0;
	return count > 1;
}

bool write_participants(const struct page *page, struct progress progress, struct error *err)
{
	entry_array entries = list_entries(page->dataset);
	bool brief = has_several_exposures(page->dataset), ok = true;

	if (brief)
		page_write(
			page,
			"<p class='note'>Each visit lists the person's wellbeing, any doubt about its quality, and its stops, pauses, alarms and notes. For larger figures of each session, with what was shown, use spiderlab report --figures.</p>\n");

	for (size_t at = 0, end = 0; ok && at < entries.count;) {
		while (end < entries.count &&
		       strcmp(entries.items[end].id, entries.items[at].id) == 0)
			end++;
		open_person(page, entries.items + at, entries.items + end);
		if (brief)
			ok = write_visits(page, entries.items + at, entries.items + end, err);
		for (; ok && at < end; at++) {
			ok = brief || write_entry(page, &entries.items[at], err);
			progress_tell(progress, at + 1, entries.count);
		}
		page_close_fold(page);
		ok = ok && (!page->folder || draft_ok(page->folder, err));
	}
	free(entries.items);
	return ok;
}

/* Those who are missing from a test are in a table of their own. */
void write_deviations(const struct page *page)
{
	bool any = false;

	ARRAY_EACH(participant, page->dataset->participants) {
		if (!participant->recording_path ||
		    (!participant->departures && participant->outcome == OUTCOME_COMPLETE))
			continue;
		if (!any)
			page_write(
				page,
				"<h3>Stops, pauses and deviations from the protocol</h3>\n<ul>\n");
		page_write(page,
			   page->dataset->visits.count ? "<li><b>%s</b> at visit %d ("
						       : "<li><b>%s</b> (",
			   participant->id, participant->visit);
		page_write(page, participant->departures ? "%s): %s</li>\n" : "%s)</li>\n",
			   outcome_words(outcome_names[participant->outcome]),
			   participant->departures);
		any = true;
	}
	if (any)
		page_write(page, "</ul>\n");
}
