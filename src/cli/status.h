/* The home screen prints the status too, when it has no terminal. */
#pragma once

#include "src/base/error.h"

bool status_print(const char *study_folder, bool json, struct error *err);
