/* raypost.options: the options that folders set for the models in them. A worker splits each file,
 * and the words are checked here. */
#pragma once

#include "catalog/catalog.h"

/* Sets input->rules from the files between the top folder, or --root, and the input. */
bool rules_apply(Catalog *catalog, Input *input, bool *skipped);
