#include "http/problem.h"

#include <stdlib.h>

#include "escape.h"
#include "http/reply.h"
#include "http/routes.h"
#include "upload/field.h"

enum { MAX_MISSING_LISTED = 100 };

Refusal problem_refusal(const Request *request) {
    static const Refusal FOR_FAULT[] = {
        [FAULT_NONE] = {500, "internal"},
        [FAULT_REQUEST] = {400, "bad_request"},
        [FAULT_OPTION] = {400, "bad_option"},
        [FAULT_UNSUPPORTED] = {415, "unsupported_type"},
        [FAULT_CONTENT] = {422, "bad_content"},
        [FAULT_MISSING_FILE] = {422, "missing_file"},
        [FAULT_AMBIGUOUS] = {422, "ambiguous"},
        [FAULT_WARNING] = {422, "strict_warning"},
        [FAULT_LIMIT] = {422, "limit_exceeded"},
        [FAULT_MEMORY] = {422, "memory_limit"},
        [FAULT_BUSY] = {503, "busy"},
        [FAULT_TIME] = {422, "time_limit"},
        [FAULT_CANCELLED] = {499, "cancelled"},
    };
    return request->refusal.status ? request->refusal : FOR_FAULT[request->job.problem.fault];
}

cJSON *problem_json(const Request *request) {
    const Job *job = &request->job;
    Refusal refusal = problem_refusal(request);
    size_t missing =
        job->missing.count < MAX_MISSING_LISTED ? job->missing.count : MAX_MISSING_LISTED;

    cJSON *object = cJSON_CreateObject();
    return json_if(
        cJSON_AddNumberToObject(object, "status", refusal.status) &&
            cJSON_AddStringToObject(object, "title", MHD_get_reason_phrase_for(refusal.status)) &&
            cJSON_AddStringToObject(object, "code", refusal.code) &&
            json_add(object, "detail", json_text(job->problem.detail)) &&
            json_add_place(object, (Place){job->problem.file, job->problem.line}) &&
            (job->problem.fault != FAULT_MISSING_FILE ||
             json_add(object, "missing", json_names(job->missing.items, missing))),
        object);
}

static void write_document(FILE *out, const Request *request) {
    cJSON *object = problem_json(request);
    char *text = cJSON_PrintUnformatted(object);
    fprintf(out, "%s\n", text ? text : "{}");
    free(text);
    cJSON_Delete(object);
}

static void write_page(FILE *out, const Request *request, unsigned status) {
    const Problem *problem = &request->job.problem;
    const char *title = MHD_get_reason_phrase_for(status);
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>%s - raypost</title>\n<link rel=\"stylesheet\" href=\"/style.css\">\n"
            "<main>\n<h1>%u %s</h1>\n<p>",
            title, status, title);
    if (*problem->file) {
        fputs("<code>", out);
        escape_write(out, problem->file, ESCAPE_HTML);
        if (problem->line)
            fprintf(out, ":%zu", problem->line);
        fputs("</code>: ", out);
    }
    escape_write(out, problem->detail, ESCAPE_HTML);
    fputs("</p>\n<p><a href=\"/\">Back to raypost</a></p>\n</main>\n</html>\n", out);
}

/* Browsers list HTML first when they follow a link or post a form. */
static bool prefers_html(const Request *request) {
    Bytes accept = field_of(request_header(request, MHD_HTTP_HEADER_ACCEPT));
    return field_is(field_take(&accept, ','), "text/html");
}

bool problem_send(Request *request) {
    Refusal refusal = problem_refusal(request);
    bool page = prefers_html(request);
    Reply reply;
    reply_begin(&reply, request, refusal,
                page ? "text/html; charset=utf-8" : "application/problem+json");
    if (refusal.status == MHD_HTTP_UNAUTHORIZED)
        reply_header(&reply, "WWW-Authenticate", "Bearer");
    else if (refusal.status == MHD_HTTP_METHOD_NOT_ALLOWED)
        reply_header(&reply, "Allow", "%s", route_methods(request->route));
    else if (refusal.status == MHD_HTTP_SERVICE_UNAVAILABLE)
        reply_header(&reply, "Retry-After", "1");

    char *text;
    FILE *out = open_memstream(&text, &reply.body.size);
    if (!out)
        return false;
    if (page)
        write_page(out, request, refusal.status);
    else
        write_document(out, request);
    bool written = fclose(out) == 0;
    reply.body.data = text;
    body_clear(&request->job, &request->body);
    body_restart_job(&request->job, &request->body);
    bool sent = written && reply_send(&reply, request);
    free(text);
    return sent;
}
