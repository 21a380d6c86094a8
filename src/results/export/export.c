#include "src/results/export/job.h"

const char *const export_format_names[] = { [EXPORT_CSV] = "csv", [EXPORT_BIDS] = "bids" };

bool job_analyses(const struct job *job, const struct attempt *attempt)
{
	ARRAY_EACH(omission, job->dataset->omissions)
		if (omission->attempt == attempt)
			return false;
	return attempt == roster_visit_attempt(&job->dataset->roster, attempt->participant,
					       attempt->visit, attempt->dry_run);
}

struct attendance job_attendance(const struct job *job, const char *id)
{
	return roster_attendance(&job->dataset->roster, id, job->options->dry_runs);
}

const char *job_visit_name(const struct job *job, int visit)
{
	const struct protocol *protocol = job->dataset->study->protocol;

	return job_has_visits(job) && visit >= 1 && visit <= protocol->visit_count
		       ? protocol->visits[visit - 1].name
		       : NULL;
}

bool job_each_attempt(const struct job *job,
		      bool (*visit)(void *context, const struct attempt *attempt,
				    struct recorded_session *session, struct error *err),
		      void *context, struct error *err)
{
	struct progress writing = job->options->progress;
	bool ok = true;

	writing.passes_before = 1;
	for (size_t i = 0; ok && i < job->dataset->attempts.count; i++) {
		const struct attempt *attempt = job->dataset->attempts.items[i];
		struct recorded_session *session = recorded_session_of(attempt, err);

		ok = session && visit(context, attempt, session, err) && draft_ok(job->draft, err);
		recorded_session_close(session);
		progress_tell(writing, i + 1, job->dataset->attempts.count);
	}
	return ok;
}

static void write_left_out(const struct job *job, const char *prefix)
{
	char *name = xasprintf("%sleft_out.csv", prefix);
	bool trial = job_has_visits(job);
	FILE *file = NULL;

	ARRAY_EACH(omission, job->dataset->omissions) {
		if (omission->readable)
			continue;
		if (!file) {
			file = draft_create(job->draft, name);
			fprintf(file, "participant,attempt,why%s\n", trial ? ",visit" : "");
		}
		fprintf(file, "%s,%d,%s", omission->attempt->participant, omission->attempt->number,
			omission->why);
		if (trial)
			fprintf(file, ",%d", omission->attempt->visit);
		fputc('\n', file);
	}
	if (file)
		fclose(file);
	free(name);
}

void job_write_records(const struct job *job, const char *prefix)
{
	write_left_out(job, prefix);
	ARRAY_EACH(protocol, job->dataset->all_protocols) {
		char *name = xasprintf("%sprotocol-%.12s.cfg", prefix, (*protocol)->sha256);

		draft_write_text(job->draft, name, (*protocol)->file->text);
		free(name);
	}
}

static int compare_attempts(const void *a, const void *b)
{
	const struct attempt *left = *(const struct attempt *const *)a;
	const struct attempt *right = *(const struct attempt *const *)b;
	int by_id = strverscmp(left->participant, right->participant);

	if (by_id)
		return by_id;
	return left->visit != right->visit ? left->visit - right->visit
					   : left->number - right->number;
}

static void add_attribute(struct job *job, const struct attribute *attribute)
{
	ARRAY_EACH(known, job->attributes)
		if (strcmp(known->name, attribute->name) == 0)
			return;
	ARRAY_PUSH(job->attributes, *attribute);
}

static bool write_export(struct job *job, struct error *err)
{
	struct dataset *dataset = job->dataset;

	if (!dataset_read(dataset, err))
		return false;
	if (dataset->attempts.count > 0)
		qsort(dataset->attempts.items, dataset->attempts.count,
		      sizeof(const struct attempt *), compare_attempts);
	ARRAY_EACH(protocol, dataset->all_protocols)
		for (int i = 0; i < (*protocol)->attributes.count; i++)
			add_attribute(job, &(*protocol)->attributes.items[i]);
	if (job->options->sessions)
		*job->options->sessions = dataset->attempts.count;
	return (job->options->format == EXPORT_CSV ? csv_write : bids_write)(job, err);
}

bool export_study(const struct export_options *options, struct error *err)
{
	struct source source = { options->study_folder, options->dry_runs,
				 .progress = options->progress, .unblind = options->unblind,
				 .check_samples = true };

	source.progress.passes_after = 1;

	struct job job = { options, dataset_open(&source, "export", err) };
	if (!job.dataset)
		return false;
	job.draft = draft_open(job.dataset->study, options->out, options->force, err);

	bool ok = draft_close(job.draft, job.draft && write_export(&job, err), err);
	free(job.attributes.items);
	dataset_free(job.dataset);
	return ok;
}
