#include "upload/upload.h"

#include "input/files/model_format.h"
#include "upload/field.h"

enum { STL_HEADER_BYTES = 84 }; /* they may begin with any text, but hardly lack a NUL */

FileRole upload_role_of(Bytes field) {
    return field_is(field, "scene") ? ROLE_SCENE : field_is(field, "mtl") ? ROLE_MTL : ROLE_FILE;
}

bool upload_set_option(Job *job, Upload *upload, Bytes name, Bytes value) {
    return upload->take_option ? upload->take_option(job, name, value)
                               : options_set(job, &upload->options, name, value);
}

bool upload_add(Job *job, Upload *upload, SourceFile file) {
    if (!*file.name && !file.content.size)
        return true;
    if (upload->files.count == job->limits.max_files)
        return job_fail(job, FAULT_LIMIT, NOWHERE,
                        "the request has more than %zu files; send fewer, or raise --max-files",
                        job->limits.max_files);
    return list_push(job, &upload->files, file);
}

bool upload_is_json(Bytes content_type) {
    return field_is(field_kind(content_type), "application/json");
}

static bool is_form(Bytes content_type) {
    return field_is(field_kind(content_type), "multipart/form-data");
}

static bool read_any(Job *job, Bytes content_type, Bytes body, Upload *upload) {
    if (is_form(content_type))
        return upload_read_multipart(job, field_parameter(content_type, "boundary"), body, upload);
    if (upload_is_json(content_type) && !model_format_by_content(body)) /* glTF is JSON too */
        return upload_read_json(job, body, upload);
    return upload_add(job, upload, (SourceFile){"", ROLE_FILE, body});
}

bool upload_read(Job *job, Bytes content_type, Bytes body, Upload *upload) {
    if (body.size && !read_any(job, content_type, body, upload))
        return false;
    return upload->files.count > 0 ||
           job_fail(job, FAULT_REQUEST, NOWHERE,
                    "the request has no file; send a scene or a model, as in "
                    "`curl -F scene=@room.scn`");
}

static bool starts_with(Bytes body, const char *start) {
    return body.size >= strlen(start) && memcmp(body.data, start, strlen(start)) == 0;
}

const char *upload_advice(Bytes content_type, Bytes body) {
    if (!body.size || upload_is_json(content_type) || is_form(content_type) ||
        memchr(body.data, '\0', body.size < STL_HEADER_BYTES ? body.size : STL_HEADER_BYTES))
        return NULL;
    if (starts_with(body, "{") && !model_format_by_content(body))
        return "the body looks like JSON, which needs the header Content-Type: application/json";
    if (starts_with(body, "--"))
        return "the body looks like a form, which needs the header Content-Type: "
               "multipart/form-data, with its boundary";
    if (starts_with(body, "scene="))
        return "a URL-encoded form isn't supported; send multipart/form-data, as `curl -F` does";
    return NULL;
}
