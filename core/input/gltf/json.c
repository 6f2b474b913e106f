#include "input/gltf/json.h"

#include <float.h>
#include <stdio.h>

/* cJSON finds a member by walking a list, and many objects may refer to one. */
enum { MAX_MEMBERS = 256 };

typedef struct {
    char text[MAX_DETAIL_BYTES];
} Message;

/* Writes the path backwards from `*start`, as the search returns. cJSON bounds the depth. */
static bool find_path(const cJSON *from, const cJSON *value, const char *buffer, char **start) {
    size_t index = 0;
    for (const cJSON *child = from->child; child; child = child->next, index++) {
        if (child != value && !find_path(child, value, buffer, start))
            continue;
        char step[64];
        int size = child->string ? snprintf(step, sizeof step, ".%.60s", child->string)
                                 : snprintf(step, sizeof step, "[%zu]", index);
        if (size <= *start - buffer)
            *start = memcpy(*start - size, step, (size_t)size);
        return true;
    }
    return false;
}

__attribute__((format(printf, 3, 0))) static Message
describe(const Gltf *gltf, const cJSON *value, const char *format, va_list arguments) {
    char path[512] = "", *start = path + sizeof path - 1;
    Message message;
    size_t size =
        (size_t)snprintf(message.text, sizeof message.text, "%s ",
                         find_path(gltf->root, value, path, &start) ? start + 1 : "the JSON");
    vsnprintf(message.text + size, sizeof message.text - size, format, arguments);
    return message;
}

bool gltf_fail(const Gltf *gltf, const cJSON *value, const char *format, ...) {
    if (gltf->job->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    Message message = describe(gltf, value, format, arguments);
    va_end(arguments);
    return job_fail(gltf->job, FAULT_CONTENT, gltf_place(gltf), "%s", message.text);
}

bool gltf_warn(Gltf *gltf, Omission kind, const cJSON *value, const char *format, ...) {
    if (gltf->warned >> kind & 1)
        return true;
    gltf->warned |= 1U << kind;
    va_list arguments;
    va_start(arguments, format);
    Message message = describe(gltf, value, format, arguments);
    va_end(arguments);
    return job_warn(gltf->job, gltf_place(gltf), "%s", message.text);
}

/* The value if it is as expected, or else NULL. */
static const cJSON *expect(const Gltf *gltf, const cJSON *value, bool fits, const char *what) {
    if (value && !fits)
        gltf_fail(gltf, value, "must be %s", what);
    return fits ? value : NULL;
}

const cJSON *gltf_member(const Gltf *gltf, const cJSON *parent, const char *key) {
    if (!parent || !expect(gltf, parent, parent->type == cJSON_Object, "an object"))
        return NULL;
    size_t count = 0;
    for (const cJSON *member = parent->child; member; member = member->next) {
        if (++count > MAX_MEMBERS) {
            gltf_fail(gltf, parent, "has more than %d members", MAX_MEMBERS);
            break;
        }
        if (*member->string == *key && strcmp(member->string, key) == 0)
            return member->type == cJSON_NULL ? NULL : member;
    }
    return NULL;
}

const cJSON *gltf_object(const Gltf *gltf, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_member(gltf, parent, key);
    return expect(gltf, value, cJSON_IsObject(value), "an object");
}

const cJSON *gltf_array(const Gltf *gltf, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_member(gltf, parent, key);
    return expect(gltf, value, cJSON_IsArray(value), "an array");
}

const cJSON *gltf_extension(const Gltf *gltf, const cJSON *parent, const char *name) {
    return gltf_object(gltf, gltf_object(gltf, parent, "extensions"), name);
}

const char *gltf_string(const Gltf *gltf, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_member(gltf, parent, key);
    return cJSON_GetStringValue(expect(gltf, value, cJSON_IsString(value), "a string"));
}

bool gltf_boolean(const Gltf *gltf, const cJSON *parent, const char *key, bool otherwise) {
    const cJSON *value = gltf_member(gltf, parent, key);
    return expect(gltf, value, cJSON_IsBool(value), "true or false") ? cJSON_IsTrue(value)
                                                                     : otherwise;
}

bool gltf_require(const Gltf *gltf, const cJSON *parent, const char *key) {
    return gltf_member(gltf, parent, key) || gltf_fail(gltf, parent, "lacks '%s'", key);
}

double gltf_as_number(const Gltf *gltf, const cJSON *value, double otherwise) {
    bool is_number = cJSON_IsNumber(value), fits = is_number && fabs(value->valuedouble) <= FLT_MAX;
    return expect(gltf, value, fits, is_number ? "within the range of a float" : "a number")
               ? value->valuedouble
               : otherwise;
}

double gltf_number(const Gltf *gltf, const cJSON *parent, const char *key, double otherwise) {
    return gltf_as_number(gltf, gltf_member(gltf, parent, key), otherwise);
}

bool gltf_numbers(const Gltf *gltf, const cJSON *parent, const char *key, size_t count,
                  double *values) {
    const cJSON *array = gltf_array(gltf, parent, key);
    if (!array)
        return false;
    const cJSON *item = array->child;
    size_t found = 0;
    for (; item && found < count; item = item->next, found++)
        values[found] = gltf_as_number(gltf, item, values[found]);
    return (found == count && !item) || gltf_fail(gltf, array, "must have %zu numbers", count);
}

static uint32_t as_integer(const Gltf *gltf, const cJSON *value, uint32_t otherwise) {
    double number = cJSON_IsNumber(value) ? value->valuedouble : -1;
    bool fits = number >= 0 && number < NO_INDEX && number == (uint32_t)number;
    return expect(gltf, value, fits, "a whole number from 0 to 4294967294") ? (uint32_t)number
                                                                            : otherwise;
}

uint32_t gltf_integer(const Gltf *gltf, const cJSON *parent, const char *key, uint32_t otherwise) {
    return as_integer(gltf, gltf_member(gltf, parent, key), otherwise);
}

uint32_t gltf_as_index(const Gltf *gltf, const cJSON *value, TableName name) {
    const Table *table = &gltf->tables[name];
    uint32_t index = as_integer(gltf, value, NO_INDEX);
    if (index == NO_INDEX || index < table->count)
        return index;
    gltf_fail(gltf, value, "refers to %s[%u], but the file has only %u of them", table->name, index,
              table->count);
    return NO_INDEX;
}

uint32_t gltf_index(const Gltf *gltf, const cJSON *parent, const char *key, TableName table) {
    return gltf_as_index(gltf, gltf_member(gltf, parent, key), table);
}

const cJSON *gltf_follow(const Gltf *gltf, const cJSON *parent, const char *key, TableName table) {
    uint32_t index = gltf_index(gltf, parent, key, table);
    return index == NO_INDEX ? NULL : gltf->tables[table].objects[index];
}

unsigned gltf_choice(const Gltf *gltf, const cJSON *parent, const char *key,
                     const char *const *words) {
    const char *word = gltf_string(gltf, parent, key);
    for (unsigned i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    if (word)
        gltf_fail(gltf, gltf_member(gltf, parent, key), "is '%.40s', which glTF doesn't define",
                  word);
    return 0;
}

const char *gltf_name(const Gltf *gltf, const cJSON *parent, const char *key) {
    const char *name = cJSON_GetStringValue(gltf_member(gltf, parent, key));
    return name && *name ? job_string(gltf->job, (Bytes){name, strnlen(name, MAX_NAME_BYTES)})
                         : NULL;
}
