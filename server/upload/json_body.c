/* {"scene": "...", "mtl": "...", "files": [{"name": "a.ppm", "base64": "..."}], "width": 256} */
#include <cjson/cJSON.h>
#include <stdio.h>

#include "base/base64.h"
#include "base/json_text.h"
#include "upload/upload.h"

static bool fail(Job *job, const char *reason) {
    return job_fail(job, FAULT_REQUEST, NOWHERE, "in the JSON body, %s", reason);
}

/* cJSON reads a bad \u escape as a NUL, ends a string at a NUL, and loses the rest in silence. */
static bool check_string(void *job, Bytes string) {
    static const char HAS_NUL[] = "a string holds a NUL; send binary files as base64";
    const char *start = string.data, *end = start + string.size;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), "\\u", 2)); at++) {
        if (json_text_is_escaped(at))
            continue;
        char digits[5] = "";
        memcpy(digits, at + 2, end - at < 6 ? 0 : 4);
        if (strspn(digits, "0123456789abcdefABCDEF") < 4)
            return fail(job, "a \\u isn't followed by four hex digits; write a backslash as \\\\");
        if (strcmp(digits, "0000") == 0)
            return fail(job, HAS_NUL);
    }
    return !memchr(start, '\0', (size_t)(end - start)) || fail(job, HAS_NUL);
}

static bool copy_text(Job *job, const char *text, Bytes *copy) {
    *copy = bytes_of(text);
    copy->data = job_string(job, *copy);
    return copy->data;
}

static bool decode_base64(Job *job, const char *name, Bytes text, Bytes *content) {
    if (!base64_decode(job, text, content))
        return false;
    return content->data ||
           job_fail(job, FAULT_REQUEST, (Place){name, 0},
                    "this file's `base64` isn't standard base64 (A-Z, a-z, 0-9, + and /, padded "
                    "with =, and with no data: prefix)");
}

static const char *string_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static bool read_file(Job *job, const cJSON *entry, Upload *upload) {
    const char *name = string_at(entry, "name");
    const char *text = string_at(entry, "text"), *base64 = string_at(entry, "base64");
    if (!name || !*name || !text == !base64)
        return fail(job, "each of `files` needs a `name`, and either `text` or `base64`");
    SourceFile file = {.name = job_string(job, bytes_of(name))};
    return file.name &&
           (text ? copy_text(job, text, &file.content)
                 : decode_base64(job, name, bytes_of(base64), &file.content)) &&
           upload_add(job, upload, file);
}

static bool read_files(Job *job, const cJSON *files, Upload *upload) {
    if (!cJSON_IsArray(files))
        return fail(job,
                    "`files` must be an array, such as [{\"name\": \"a.obj\", \"text\": \"...\"}]");
    for (const cJSON *entry = files->child; entry; entry = entry->next)
        if (!read_file(job, entry, upload))
            return false;
    return true;
}

static bool read_option(Job *job, const cJSON *member, Upload *upload) {
    char number[32];
    snprintf(number, sizeof number, "%.15g", member->valuedouble);
    const char *text = cJSON_IsString(member)   ? member->valuestring
                       : cJSON_IsNumber(member) ? number
                       : cJSON_IsBool(member)   ? (cJSON_IsTrue(member) ? "true" : "false")
                                                : NULL;
    if (!text && (upload->take_option || option_find(bytes_of(member->string))))
        return job_fail(job, FAULT_OPTION, NOWHERE, "%s takes one value, not an array or object",
                        member->string);
    return upload_set_option(job, upload, bytes_of(member->string), bytes_of(text ? text : "?"));
}

static bool read_member(Job *job, const cJSON *member, Upload *upload) {
    if (cJSON_IsNull(member))
        return true;
    if (strcmp(member->string, "files") == 0)
        return read_files(job, member, upload);
    SourceFile file = {.name = "", .role = upload_role_of(bytes_of(member->string))};
    if (file.role == ROLE_FILE)
        return read_option(job, member, upload);
    if (!cJSON_IsString(member))
        return fail(job, "`scene` and `mtl` must be strings");
    return copy_text(job, member->valuestring, &file.content) && upload_add(job, upload, file);
}

static bool read_document(Job *job, Bytes body, Upload *upload) {
    const char *stop = body.data;
    cJSON *root = cJSON_ParseWithLengthOpts(body.data, body.size, &stop, false);
    while (root && stop < body.data + body.size && *stop && strchr(" \t\r\n", *stop))
        stop++;
    if (!root || stop < body.data + body.size)
        job_fail(job, FAULT_REQUEST, NOWHERE, "the body isn't valid JSON, near byte %td",
                 stop - body.data + 1);
    else if (!cJSON_IsObject(root))
        fail(job, "the top level must be an object, such as {\"scene\": \"...\"}");
    else
        for (const cJSON *member = root->child; member && read_member(job, member, upload);)
            member = member->next;
    cJSON_Delete(root);
    return job_continues(job);
}

bool upload_read_json(Job *job, Bytes body, Upload *upload) {
    size_t values;
    if (!json_text_survey(job, body, check_string, job, &values))
        return false;
    if (values > MAX_JSON_VALUES)
        return job_fail(job, FAULT_LIMIT, NOWHERE,
                        "the JSON body has more than %d values; send the files as "
                        "multipart/form-data or in a zip",
                        MAX_JSON_VALUES);
    size_t tree_bytes = json_text_cost(body, values);
    if (!job_charge(job, tree_bytes))
        return false;
    bool read = read_document(job, body, upload);
    job_refund(job, tree_bytes);
    return read;
}
