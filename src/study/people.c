#include "src/study/people.h"

#include "src/base/files.h"
#include "src/record/answers_schema.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#define ID_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
#define SELECT_PEOPLE \
	"SELECT id, is_real, stratum, fsq_coding, fsq_lowest, fsq_highest FROM participants"

const char *const eligibility_names[ELIGIBILITY_COUNT] = { "unscreened", "undecided", "eligible",
							   "excluded" };

static const struct database_format screening_format = {
	.name = "screening",
	.application_id = 0x53505343, /* "SPSC" */
	.version = 1,
	.schema = ANSWERS_SCHEMA,
};

bool person_check_id(const char *id, struct error *err)
{
	size_t length = strspn(id, ID_CHARACTERS);

	return (length && !id[length] && length < NAME_SIZE && isalnum((unsigned char)*id)) ||
	       reject(err,
		      "\"%.60s\" cannot be an id; use a code such as P01: up to %d letters, digits, - and _, a letter or digit first",
		      id, NAME_SIZE - 1);
}

void person_label(const char *id, char label[NAME_SIZE])
{
	size_t length = 0;

	for (; *id && length < NAME_SIZE - 1; id++)
		if (isalnum((unsigned char)*id))
			label[length++] = (char)(*id | ('a' - 'A'));
	label[length] = '\0';
}

static enum eligibility judge(const struct study *study, const char *coding, double lowest,
			      double highest)
{
	if (strcmp(coding, study->screening.coding) != 0)
		return *coding ? ELIGIBILITY_UNDECIDED : ELIGIBILITY_UNSCREENED;
	if (lowest >= study->screening.exclude_from)
		return ELIGIBILITY_EXCLUDED;
	return highest < study->screening.exclude_from ? ELIGIBILITY_ELIGIBLE
						       : ELIGIBILITY_UNDECIDED;
}

static struct person read_person(const struct study *study, sqlite3_stmt *row)
{
	struct person person = { .real = sqlite3_column_int(row, 1),
				 .fsq_lowest = database_number(row, 4),
				 .fsq_highest = database_number(row, 5) };

	TEXT_SET(person.id, "%s", database_text(row, 0));
	TEXT_SET(person.stratum, "%s", database_text(row, 2));
	person.eligibility =
		judge(study, database_text(row, 3), person.fsq_lowest, person.fsq_highest);
	return person;
}

bool study_read_people(struct study *study, person_array *people, struct error *err)
{
	sqlite3_stmt *query =
		database_query(study->ledger, err, SELECT_PEOPLE " ORDER BY rowid", "");

	while (database_row(query))
		ARRAY_PUSH(*people, read_person(study, query));
	return database_finish(query, err);
}

/* Leaves person->id empty if nobody has the label. */
static bool look_up(struct study *study, const char *id, struct person *person, struct error *err)
{
	char label[NAME_SIZE];

	person_label(id, label);
	sqlite3_stmt *query =
		database_query(study->ledger, err, SELECT_PEOPLE " WHERE label = ?", "t", label);

	*person = database_row(query) ? read_person(study, query) : (struct person){ 0 };
	return database_finish(query, err);
}

static bool reject_unknown(struct study *study, const char *id, struct error *err)
{
	struct suggestion suggestion = { .word = id };
	person_array people = { 0 };

	if (study_read_people(study, &people, err)) {
		for (size_t i = 0; i < people.count; i++)
			suggestion_add(&suggestion, people.items[i].id);
		reject(err, "there is no participant %s in %s; %s", id, study->folder,
		       people.count ? suggestion_text(&suggestion) : "nobody is enrolled yet");
	}
	free(people.items);
	return false;
}

bool study_find_person(struct study *study, const char *id, struct person *person,
		       struct error *err)
{
	return person_check_id(id, err) && look_up(study, id, person, err) &&
	       (strcasecmp(person->id, id) == 0 || reject_unknown(study, id, err));
}

bool study_enrol(struct study *study, const char *id, bool real, struct person *person,
		 struct error *err)
{
	char label[NAME_SIZE];

	person_label(id, label);
	if (!person_check_id(id, err) ||
	    !database_run(
		    study->ledger, err,
		    "INSERT INTO participants (label, id, is_real) VALUES (?1, ?2, ?3) ON CONFLICT (label)"
		    " DO UPDATE SET is_real = 1 WHERE ?3 > is_real AND id = ?2 COLLATE NOCASE",
		    "tti", label, id, real) ||
	    !look_up(study, id, person, err))
		return false;
	return strcasecmp(person->id, id) == 0 ||
	       reject(err,
		      "%s is too like %s, who is enrolled already; use %s if this is the same person, or else another id",
		      id, person->id, person->id);
}

static bool check_no_session(struct study *study, const struct person *person, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT 1 FROM attempts WHERE participant = ? AND NOT dry_run AND outcome IS NOT 'cancelled'",
		"t", person->id);
	bool has_run = database_row(query);

	return database_finish(query, err) &&
	       (!has_run || reject(err, "%s has had a session in the stratum %s, and stays there",
				   person->id, person->stratum));
}

bool study_set_stratum(struct study *study, struct person *person, const char *stratum,
		       struct error *err)
{
	struct suggestion suggestion = { .word = stratum };

	for (int i = 0; i < study->stratum_count; i++) {
		suggestion_add(&suggestion, study->strata[i]);
		if (strcasecmp(stratum, study->strata[i]) != 0)
			continue;
		if (*person->stratum && strcasecmp(stratum, person->stratum) != 0 &&
		    !check_no_session(study, person, err))
			return false;
		TEXT_SET(person->stratum, "%s", study->strata[i]);
		return database_run(study->ledger, err,
				    "UPDATE participants SET stratum = ? WHERE id = ?", "tt",
				    person->stratum, person->id);
	}
	return reject(err, "unknown stratum \"%.60s\"; %s", stratum,
		      study->stratum_count ? suggestion_text(&suggestion)
					   : "list the study's strata in " STUDY_SETTINGS " first");
}

bool study_set_fsq(struct study *study, struct person *person, double lowest, double highest,
		   struct error *err)
{
	person->fsq_lowest = lowest;
	person->fsq_highest = highest;
	person->eligibility = judge(study, study->screening.coding, lowest, highest);
	return database_run(
		study->ledger, err,
		"UPDATE participants SET fsq_coding = ?, fsq_lowest = ?, fsq_highest = ? WHERE id = ?",
		"tddt", study->screening.coding, lowest, highest, person->id);
}

char *study_screening_path(const struct study *study, const char *id)
{
	return xasprintf("%s/screening/%s.sqlite", study->folder, id);
}

char *study_recordings_folder(const struct study *study, const char *id, bool dry_run)
{
	return xasprintf("%s/%s/%s", study->folder, dry_run ? "dry-runs" : "sessions", id);
}

sqlite3 *study_draft_screening(struct error *err)
{
	return database_open(":memory:", &screening_format, DATABASE_CREATE, err);
}

bool study_place_screening(const struct study *study, const char *id, sqlite3 *draft,
			   struct error *err)
{
	char *folder = study_path(study, "screening"), *path = study_screening_path(study, id);
	sqlite3_int64 size = 0;
	unsigned char *image = sqlite3_serialize(draft, "main", &size, 0);
	bool ok = folder_make(folder, err);
	int file = ok && image ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
	errno = file >= 0 ? ENOSPC : errno; /* for a short write, which sets none */
	bool written = file >= 0 && write(file, image, (size_t)size) == size;

	if (file >= 0 && close(file) != 0)
		written = false;
	ok = ok && (written || fail(err, "cannot write %s: %s", path, strerror(errno)));
	if (file >= 0 && !written)
		unlink(path);
	sqlite3_free(image);
	free(folder);
	free(path);
	return ok;
}

bool study_sync_screenings(const struct study *study, struct error *err)
{
	int folder = open(study->folder, O_RDONLY | O_CLOEXEC);
	bool ok = (folder >= 0 && syncfs(folder) == 0) ||
		  fail(err, "cannot save the screenings in %s: %s", study->folder, strerror(errno));

	if (folder >= 0)
		close(folder);
	return ok;
}

sqlite3 *study_open_screening(const struct study *study, const char *id, enum database_mode mode,
			      struct error *err)
{
	char *folder = study_path(study, "screening"), *path = study_screening_path(study, id);
	sqlite3 *db = mode == DATABASE_OPEN || folder_make(folder, err)
			      ? database_open(path, &screening_format, mode, err)
			      : NULL;

	free(folder);
	free(path);
	return db;
}
