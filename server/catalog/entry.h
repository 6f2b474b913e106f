/* One model's line in the manifest. Its paths start from the input's base, in messages too, so that
 * it is the same wherever the repository lies. */
#pragma once

#include <cjson/cJSON.h>

#include "catalog/catalog.h"

/* Draws an input, and sets view->entry. The picture is in the memory of the view's job. */
bool entry_draw(const Catalog *catalog, DiskView *view, Bytes *picture);

/* Gives the input the entry that its job has earned, which for a failure tells the error. */
void entry_conclude(const Catalog *catalog, DiskView *view);

/* Adds `error`, for a job that has failed. */
bool entry_add_error(const Catalog *catalog, const DiskView *view, cJSON *object);

/* A worker's JSON as a tree to delete, which counts against the job. NULL fails the job. */
cJSON *entry_parse_report(Job *job, Bytes report);
