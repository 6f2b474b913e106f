/* A look at JSON before cJSON parses it, since cJSON allocates out of a job's sight. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Gets what stands between a string's quotes. It returns false after failing the job. */
typedef bool StringVisitor(void *context, Bytes string);

/* Visits the strings, and finds how many values there can be at most. The text may be malformed. */
bool json_text_survey(Job *job, Bytes text, StringVisitor *visit, void *context, size_t *values);

/* Whether an odd number of backslashes precede this character of a string. */
bool json_text_is_escaped(const char *character);

/* The most that cJSON takes for the text: a node for each value, and copies of the strings. */
size_t json_text_cost(Bytes text, size_t values);
