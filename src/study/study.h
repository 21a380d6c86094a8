/* A study folder: its settings, its protocol, its ledger and its recordings. */
#pragma once

#include "src/base/database.h"
#include "src/session/status.h"
#include "src/study/path.h"

/* In the folder. An engine holds an exclusive flock on the lock file while it lives. */
#define STUDY_LOCK "engine.lock"
#define STUDY_SOCKET "engine.socket"
#define STUDY_SETTINGS "study.cfg"
#define STUDY_PROTOCOL "protocol.cfg"
#define STUDY_LEDGER "ledger.sqlite"
#define STUDY_SPARE_LEDGER ".ledger-spare"

#define STUDY_SHARING_ADVICE "its owner can let a Unix group in with `spiderlab share GROUP`"
#define STUDY_TRIAL_ADVICE \
	"as it stands, anyone with a strong fear of spiders is excluded; to treat them, raise include_from and exclude_from in " STUDY_SETTINGS
#define STUDY_REMOTE_WARNING \
	"is on a network disk, where locks are unsafe and a lost connection loses data; run real sessions on a local disk, and copy the study there as a backup"

#define MAX_STRATA 16
#define ALL_VISITS 0

struct study {
	char *folder;		   /* absolute */
	struct protocol *protocol; /* of the first visit, until it is turned to another */
	const char *sensor, *host; /* "" until they are chosen */
	const char *token;	   /* for the VR app; "" if there is none */
	const char *heart;	   /* the source of the heart's signal; "" if there is none */
	const char *trigger;	   /* the port of a trigger box; "" if there is none */
	bool lsl;		   /* sessions are sent out on Lab Streaming Layer */
	bool blind;
	int block_size;
	int stratum_count;
	const char *strata[MAX_STRATA];
	struct {
		const char *coding; /* of the FSQ: "1-7", "0-6" or "0-7" */
		int include_from;   /* any lower total is excluded; 0 for no such limit */
		int exclude_from;   /* this total is itself excluded */
	} screening;

	struct settings *file;
	sqlite3 *ledger;
	uint64_t seed;
	bool read_only, spare_is_behind;
	int transaction_depth;
	int64_t changes_before; /* SQLite's count when the transaction began */
	int folder_descriptor;
	int64_t lock_patience_ns; /* how long to wait for an export or another change */
	time_t time_shift_s;	  /* added to the date, so that simulated visits lie days apart */
};

static inline bool study_is_trial(const struct study *study)
{
	return protocol_is_trial(study->protocol);
}

static inline time_t study_now(const struct study *study)
{
	return time(NULL) + study->time_shift_s;
}

/* A NULL `protocol_path` takes the paper's protocol. */
bool study_create(const char *folder, const char *protocol_path, uint64_t seed, struct error *err);
/*
 * Finishes a change that was killed. Fails, naming `spiderlab repair`, if the ledger is missing,
 * damaged or older than the study's other files.
 */
struct study *study_open(const char *folder, struct error *err);
/* Leaves the ledger closed. */
struct study *study_open_settings(const char *folder, struct error *err);
void study_close(struct study *study);
bool study_exists(const char *folder);
/* Replaces study->protocol by that of the visit. A roster that was read before is then void. */
bool study_turn_to_visit(struct study *study, int visit, struct error *err);

/* The study folder that a recording lies in. The caller frees the path. */
char *study_folder_of(const char *recording_path);
/* Saves a text setting, such as "sensor", and leaves the other lines of the file as they are. */
bool study_remember(struct study *study, const char *key, const char *value, struct error *err);
/* Whatever is simulated makes a whole visit a dry run, so that it can never pass for real. */
bool study_devices_simulated(const char *sensor, const char *host);
/* Holds a shared lock for an instant, so an engine that is starting must try more than once. */
bool study_engine_running(const struct study *study);

/* How far an attempt got, from most to least. */
enum yield {
	YIELD_BLOCK,
	YIELD_ANSWERS,
	YIELD_NOTHING,
};

struct attempt {
	char participant[NAME_SIZE]; /* as first enrolled, whatever case it was typed in since */
	int visit;		     /* from 1 */
	int number;		     /* from 1 in each visit; dry runs are counted apart */
	bool dry_run;
	bool forms_only;
	time_t opened_at;	 /* 0 if it is not known */
	int64_t serial;		 /* its row in the ledger */
	char arm[NAME_SIZE];	 /* "" without arms, and before theirs is drawn */
	char stratum[NAME_SIZE]; /* "" for a dry run; not set in a roster */
	struct order order;	 /* not set in a roster */
	char recording_path[4096];
	bool eligible;	       /* screened, and not excluded */
	bool protocol_changed; /* since the study's first real session */

	/* The rest is for a roster. */
	const struct attempt *next;	  /* the same participant's, or NULL for their latest */
	char order_text[ORDER_TEXT_SIZE]; /* "" if it is only forms */
	enum outcome outcome;
	bool running;	  /* its engine is alive, perhaps only for the questionnaires */
	bool replaced;	  /* it did not fill its place, and another attempt has */
	enum yield yield; /* looked up only where its visit was repeated */
	bool recorded;	  /* false if the engine died before there was a recording to read */
	char damage[160]; /* why its recording is passed over, or "" */
};

/*
 * Begins an attempt of the visit that the study is turned to. Enrols the participant if need be
 * and, if the visit has phases, draws their order or arm; the caller then holds STUDY_LOCK. The
 * recording's folder exists afterwards, and its file does not.
 */
bool study_begin_attempt(struct study *study, const char *id, bool dry_run, struct attempt *attempt,
			 struct error *err);
/* In a shared study, opens its new recording to the group. */
void study_share_attempt(const struct study *study, const struct attempt *attempt);
/* An attempt that is never finished takes its outcome from its recording. */
bool study_finish_attempt(struct study *study, const struct attempt *attempt, enum outcome outcome,
			  struct error *err);
