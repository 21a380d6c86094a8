/* One session's plots, on its own clock, which runs through pauses. */
#pragma once

#include "src/report/page.h"

void draw_session(const struct page *page, const struct dossier *dossier);
