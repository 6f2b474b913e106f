#include "http/problem.h"

#include <stdlib.h>

#include "escape.h"
#include "http/catalog.h"
#include "http/reply.h"
#include "http/routes.h"
#include "remedy.h"
#include "upload/field.h"

Refusal refusal_for(Fault fault) {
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
        [FAULT_CRASH] = {500, "crashed"},
        [FAULT_CANCELLED] = {499, "cancelled"},
    };
    return FOR_FAULT[fault];
}

Refusal problem_refusal(const Request *request) {
    return request->refusal.status ? request->refusal : refusal_for(request->job.problem.fault);
}

static Explanation explain(const Problem *problem) {
    Explanation explanation = explanation_start(problem);
    if (*problem->option_value)
        explanation_add(&explanation, ", or set the option %s=%s", problem->option,
                        problem->option_value);
    else if (*problem->option)
        explanation_add(&explanation, "; choose with the option '%s'", problem->option);
    if (problem->lacks_line_ends)
        explanation_add(&explanation, " (The body has no line ends. 'curl -d @file' strips them; "
                                      "use --data-binary.)");
    return explanation;
}

static cJSON *names_json(const Problem *problem) {
    const char *names[MAX_PROBLEM_NAMES];
    return json_names(names, problem_names(problem, names));
}

static cJSON *limit_json(const Problem *problem) {
    cJSON *object = cJSON_CreateObject();
    return json_if(cJSON_AddStringToObject(object, "name", limit_flag(problem->limit)) &&
                       cJSON_AddNumberToObject(object, "value", (double)problem->limit_value),
                   object);
}

static cJSON *option_json(const Problem *problem) {
    const char *value = problem->option_value;
    cJSON *object = cJSON_CreateObject();
    return json_if(
        json_add(object, "name", json_text(problem->option)) &&
            json_add(object, "values", *value ? json_names(&value, 1) : names_json(problem)),
        object);
}

static bool add_fields(cJSON *object, const Problem *problem) {
    return (!limit_flag(problem->limit) || json_add(object, "limit", limit_json(problem))) &&
           (!*problem->option || (json_add(object, "cause", json_text(problem->detail)) &&
                                  json_add(object, "option", option_json(problem)))) &&
           (problem->fault != FAULT_MISSING_FILE ||
            (json_add(object, "missing", names_json(problem)) &&
             cJSON_AddNumberToObject(object, "unreadable_count",
                                     (double)problem->unreadable_count)));
}

bool problem_add_members(cJSON *object, const Problem *problem, const char *code) {
    return cJSON_AddStringToObject(object, "code", code) &&
           json_add(object, "detail", json_text(explain(problem).text)) &&
           json_add_place(object, (Place){problem->file, problem->line}) &&
           add_fields(object, problem);
}

cJSON *problem_json(const Request *request) {
    const Problem *problem = &request->job.problem;
    Refusal refusal = problem_refusal(request);
    cJSON *object = cJSON_CreateObject();
    return json_if(cJSON_AddNumberToObject(object, "status", refusal.status) &&
                       cJSON_AddStringToObject(object, "title",
                                               mhd->MHD_get_reason_phrase_for(refusal.status)) &&
                       problem_add_members(object, problem, refusal.code) &&
                       catalog_request_add_failures(request, object),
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
    const char *title = mhd->MHD_get_reason_phrase_for(status);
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
    escape_write(out, explain(problem).text, ESCAPE_HTML);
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
    request->catalog = NULL;
    job_free_all(&request->job);
    bool sent = written && reply_send(&reply, request);
    free(text);
    return sent;
}
