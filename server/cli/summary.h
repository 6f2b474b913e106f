/* What changed between two folders, for people and for programs. */
#pragma once

#include <cjson/cJSON.h>

#include "base/memory.h"

#define SUMMARY_MARKDOWN_START "<!-- Written by raypost -->\n"
#define SUMMARY_JSON_START "{\n\t\"generator\":\t\"raypost\",\n\t\"format\":\t1,"

/* The summary has `changes` and `unchanged`, as api/catalog.md describes. The text is in the job's
 * memory. */
bool summary_print_markdown(Job *job, const cJSON *summary, Bytes *text);
