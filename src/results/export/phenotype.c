/* The BIDS phenotype folder: a table for each questionnaire, with one row for every subject. */
#include "src/base/channel.h"
#include "src/results/export/job.h"

/* Takes both references. */
static void add_value(const struct job *job, json_t *tables, const char *subject, const char *visit,
		      const struct row_key *key, const char *question, int definition,
		      json_t *description, json_t *value)
{
	json_t *table = json_branch(tables, key->instrument);
	char name[COLUMN_NAME_SIZE];
	char *help =
		answer_column_help(job, message_text(description, "Description"), key->occasion);

	json_object_set_new(description, "Description", json_string(help));
	free(help);
	answer_column_name(name, question, key->occasion, key->condition);
	if (*key->source->coding)
		TEXT_APPEND(name, "_%s", key->source->coding);
	if (definition > 1)
		TEXT_APPEND(name, "_v%d", definition);
	/* A form that follows its own block is told apart by its occasion already. */
	if (key->repeated && !key->follows_it)
		TEXT_APPEND(name, "_block%d", key->block + 1);
	if (visit)
		TEXT_APPEND(name, "_%s", visit);
	text_replace(name, '-', '_');
	json_object_set_new(json_branch(table, "columns"), name, description);
	json_object_set_new(json_branch(json_branch(table, "rows"), subject), name, value);
	json_object_set_new(table, "source",
			    json_sprintf("%s, as given in: %s. %s", key->instrument,
					 key->source->title, key->source->citation));
}

/* The items and scales of a form share two columns about how it was put. */
static void add_marks(const struct job *job, json_t *tables, const char *subject, const char *visit,
		      const struct form_rows *forms, const struct row_key *key)
{
	enum answer_mode mode = MODE_NONE;
	bool stands_in = false;

	ARRAY_EACH(row, forms->answers) {
		if (row->key.source != key->source || row->key.block != key->block ||
		    strcmp(row->key.instrument, key->instrument) != 0 || !row->mode)
			continue;
		mode = !mode || mode == row->mode ? row->mode : MODE_MIXED;
		stands_in |= row->mode == MODE_CUES;
	}
	add_value(job, tables, subject, visit, key, "mode", 1, describe_column(MODE_HELP, ""),
		  json_string(mode_names[mode]));
	add_value(job, tables, subject, visit, key, "own_questions", 1,
		  describe_column(OWN_QUESTIONS_HELP, ""), json_real(stands_in));
}

void phenotype_add(const struct job *job, json_t *tables, const char *subject, const char *visit,
		   const struct form_rows *forms)
{
	ARRAY_EACH(row, forms->answers)
		if (!row->free_text)
			add_value(job, tables, subject, visit, &row->key, row->item->name,
				  dataset_item_definition(job->dataset, row),
				  describe_item(row->item), json_string(row->value));
	ARRAY_EACH(row, forms->scores) {
		add_value(job, tables, subject, visit, &row->key, row->scale->name,
			  dataset_scale_definition(job->dataset, row),
			  describe_column(row->scale->description, ""),
			  json_number_or_null(row->score.value));
		add_marks(job, tables, subject, visit, forms, &row->key);
	}
	/* Some forms have no scales, and some items are in none. */
	ARRAY_EACH(row, forms->answers)
		if (row->mode && !row->free_text)
			add_marks(job, tables, subject, visit, forms, &row->key);
}

static void write_row(struct output *out, const struct job *job, json_t *table, const char *subject)
{
	const json_t *values = json_object_get(json_branch(table, "rows"), subject);
	const char *name;
	json_t *entry;

	put_text(out, "participant_id", subject, "The subject");
	json_object_foreach(json_branch(table, "columns"), name, entry) {
		const json_t *value = json_object_get(values, name);
		const char *help = message_text(entry, "Description");

		if (json_is_real(value))
			put_number(out, name, json_real_value(value), "", help);
		else
			put_text(out, name, json_string_value(value), help);
	}
	put_dry_run(out, job);
	output_end_row(out);
}

void phenotype_write(const struct job *job, json_t *tables, const json_t *subjects)
{
	const char *instrument;
	json_t *table;

	json_object_foreach(tables, instrument, table) {
		json_t *sidecar = json_pack("{s{ss}}", "MeasurementToolMetadata", "Description",
					    message_text(table, "source"));
		char *stem = xasprintf("phenotype/%s", instrument),
		     *path = xasprintf("%s.tsv", stem);
		struct output out = output_open(job->draft, path, sidecar);

		write_row(&out, job, table, "");
		for (size_t i = 0; i < json_array_size(subjects); i++)
			write_row(&out, job, table, json_string_value(json_array_get(subjects, i)));
		output_close(&out);
		draft_write_json(job->draft, stem, sidecar);
		free(path);
		free(stem);
	}
}
