#include "upload/upload.h"

#include "upload/field.h"

FileRole upload_role_of(Bytes field) {
    return field_is(field, "scene") ? ROLE_SCENE : field_is(field, "mtl") ? ROLE_MTL : ROLE_FILE;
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

static bool read_any(Job *job, Bytes content_type, Bytes body, Upload *upload) {
    if (field_is(field_kind(content_type), "multipart/form-data"))
        return upload_read_multipart(job, field_parameter(content_type, "boundary"), body, upload);
    if (upload_is_json(content_type))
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

const char *upload_advice(Bytes content_type, Bytes body) {
    Bytes kind = field_kind(content_type);
    if (!body.size || upload_is_json(content_type) || field_is(kind, "multipart/form-data"))
        return "";
    bool is_gltf = memmem(body.data, body.size, "\"asset\"", 7);
    if (body.data[0] == '{' && !is_gltf)
        return " (a JSON request needs the header Content-Type: application/json)";
    if (body.size > 2 && memcmp(body.data, "--", 2) == 0)
        return " (a form needs the header Content-Type: multipart/form-data, with its boundary)";
    return "";
}
