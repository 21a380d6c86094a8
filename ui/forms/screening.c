#include "ui/forms/screening.h"

#include "ui/forms/forms.h"

struct giving {
	struct terminal *terminal;
	const char *participant;
	bool paper;
};

static bool give(void *context, struct sitting *sitting, struct error *err)
{
	const struct giving *giving = context;

	return forms_give_sitting(giving->terminal, sitting, giving->participant, giving->paper,
				  err);
}

bool screening_give(struct terminal *terminal, struct study *study, struct person *person,
		    bool paper, bool replace, struct error *err)
{
	struct giving giving = { terminal, person->id, paper };

	return screening_administer(study, person, replace, give, &giving, err);
}
