#include "src/analysis/dossier.h"

#include "src/base/files.h"

static void find_range(struct dossier *dossier)
{
	dossier->least_us = dossier->most_us = NAN;
	for (size_t i = 0; i < dossier->history.seconds.count; i++) {
		const struct second *second = &dossier->history.seconds.items[i];

		if (second->valid) {
			dossier->least_us = fmin(dossier->least_us, second->eda_us);
			dossier->most_us = fmax(dossier->most_us, second->eda_us);
		}
	}
}

bool dossier_open(struct dossier *dossier, const char *path, const char *study_folder,
		  struct error *err)
{
	*dossier = (struct dossier){ .recording = recording_open(path, err) };
	if (!dossier->recording ||
	    !recording_read_history(dossier->recording, &dossier->history, err))
		return false;
	find_range(dossier);
	return !study_folder ||
	       form_rows_read(&dossier->forms, dossier->recording, study_folder, err);
}

double dossier_post_hoc_level(const struct dossier *dossier, double scl_us)
{
	double top = dossier->recording->protocol->scale.post_hoc_top;
	double range_us = dossier->most_us - dossier->least_us;

	return range_us > 0 ? top * (scl_us - dossier->least_us) / range_us : NAN;
}

void dossier_close(struct dossier *dossier)
{
	form_rows_clear(&dossier->forms);
	history_clear(&dossier->history);
	recording_close(dossier->recording);
}

bool roster_cancel_unstarted(struct roster *roster, struct error *err)
{
	for (size_t i = 0; i < roster->attempts.count; i++) {
		struct attempt *attempt = &roster->attempts.items[i];
		struct recording *recording = NULL;

		if (attempt->outcome != OUTCOME_INTERRUPTED)
			continue;
		if (file_exists(attempt->recording_path) &&
		    !(recording = recording_open(attempt->recording_path, err)))
			return false;
		if (!recording || !recording->started)
			attempt->outcome = OUTCOME_CANCELLED;
		recording_close(recording);
	}
	return true;
}

bool screening_rows_read(struct form_rows *rows, const struct study *study, const char *id,
			 struct error *err)
{
	char *path = study_screening_path(study, id);
	bool screened = file_exists(path);

	free(path);
	if (!screened)
		return true;

	sqlite3 *db = study_open_screening(study, id, DATABASE_OPEN, err);
	bool ok = db && form_rows_read_stored(rows, db, err);

	sqlite3_close(db);
	return ok;
}

const struct protocol *protocols_keep(struct protocols *protocols, const struct protocol *protocol,
				      struct error *err)
{
	for (size_t i = 0; i < protocols->count; i++)
		if (strcmp(protocols->items[i]->sha256, protocol->sha256) == 0)
			return protocols->items[i];

	struct protocol *copy = protocol_parse(protocol->file->path, protocol->file->text, err);
	if (copy)
		ARRAY_PUSH(*protocols, copy);
	return copy;
}

void protocols_free(struct protocols *protocols)
{
	for (size_t i = 0; i < protocols->count; i++)
		protocol_free(protocols->items[i]);
	free(protocols->items);
}
