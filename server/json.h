/* The JSON that the server and the command line share. NULL or false means that memory ran out. */
#pragma once

#include <cjson/cJSON.h>

#include "raypost.h"

/* A string that is valid UTF-8, whatever the bytes. */
cJSON *json_text(const char *text);
cJSON *json_names(const char *const *names, size_t count);

/* Adds the item to an object under a constant key, or to an array when the key is NULL. The parent
 * and the item may be NULL. On failure the item is deleted. */
bool json_add(cJSON *parent, const char *key, cJSON *item);

/* The item if it is whole. Otherwise it is deleted. */
cJSON *json_if(bool whole, cJSON *item);

/* A member of an object, or NULL; and one that is a string, or "". They take anything. */
cJSON *json_member(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);

/* The item on one line, in the job's memory. For NULL, or without memory, it fails the job. */
const char *json_line(Job *job, const cJSON *item);

/* Fails the job because cJSON has run out of memory. */
bool json_fail(Job *job);

/* Adds `file` and `line`, where they apply. */
bool json_add_place(cJSON *object, Place place);

/* Adds `warnings`, each with its `detail` and place, and `warning_count`. */
bool json_add_warnings(cJSON *object, const Job *job);

/* "mm" and the like, or NULL. */
const char *unit_name(double metres);

cJSON *json_difference(const Difference *difference);

/* Adds what a report says, without the warnings. */
bool json_add_report(cJSON *object, const Report *report);

/* Adds only the part that tells the files apart: `main`, `look`, `textures` and `unused_files`. */
bool json_add_roles(cJSON *object, const Report *report);

/* The reply of `inspect` as indented text with a last line end, in the job's memory. On failure
 * the job has failed. */
bool json_print_report(Job *job, const Report *report, Bytes *text);
