/* Checked access to a glTF's JSON.
 *
 * A getter gives its default if the parent is NULL, or the member is absent or null. If the member
 * is wrong, it fails the job and still gives the default. So read all of an object, and then ask
 * once whether the job continues. */
#pragma once

#include "input/gltf/document.h"

/* The message is the value's JSON path, a space, and the text. Returns false. */
bool gltf_fail(const Gltf *gltf, const cJSON *value, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* The kinds of things that are left out of the picture. */
typedef enum {
    OMITTED_LINES,
    OMITTED_POINTS,
    OMITTED_EXTENSION,
    OMITTED_TEXTURE,
    OMITTED_UV_SET,
} Omission;

/* Likewise a warning, but only for the first omission of its kind. */
bool gltf_warn(Gltf *gltf, Omission kind, const cJSON *value, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

const cJSON *gltf_member(const Gltf *gltf, const cJSON *parent, const char *key);
const cJSON *gltf_object(const Gltf *gltf, const cJSON *parent, const char *key);
const cJSON *gltf_array(const Gltf *gltf, const cJSON *parent, const char *key);
const cJSON *gltf_extension(const Gltf *gltf, const cJSON *parent, const char *name);
const char *gltf_string(const Gltf *gltf, const cJSON *parent, const char *key);
bool gltf_boolean(const Gltf *gltf, const cJSON *parent, const char *key, bool otherwise);

/* Fails unless the parent has this member. */
bool gltf_require(const Gltf *gltf, const cJSON *parent, const char *key);

/* Numbers fit a float. */
double gltf_as_number(const Gltf *gltf, const cJSON *value, double otherwise);
double gltf_number(const Gltf *gltf, const cJSON *parent, const char *key, double otherwise);

/* Leaves `values` as they are, and gives false, if the member is absent. */
bool gltf_numbers(const Gltf *gltf, const cJSON *parent, const char *key, size_t count,
                  double *values);

/* A count, an offset or an enumerated value. */
uint32_t gltf_integer(const Gltf *gltf, const cJSON *parent, const char *key, uint32_t otherwise);

/* An index that the table has, or NO_INDEX. */
uint32_t gltf_as_index(const Gltf *gltf, const cJSON *value, TableName table);
uint32_t gltf_index(const Gltf *gltf, const cJSON *parent, const char *key, TableName table);

/* The object that such an index refers to, or NULL. */
const cJSON *gltf_follow(const Gltf *gltf, const cJSON *parent, const char *key, TableName table);

/* The position of a string among the words, which end with NULL; the first is the default. */
unsigned gltf_choice(const Gltf *gltf, const cJSON *parent, const char *key,
                     const char *const *words);

/* A copy of a string in the job's memory, cut to the length of a name. NULL if it is empty. */
const char *gltf_name(const Gltf *gltf, const cJSON *parent, const char *key);
