#include "http/request.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "http/log.h"

/* A proxy's or a client's own id is kept, so that one search finds the request in every log. */
static void choose_id(Request *request) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    const char *given = request_header(request, "X-Request-Id");
    size_t size = given ? strspn(given, PLAIN) : 0;
    if (size && size <= MAX_REQUEST_ID && !given[size])
        memcpy(request->id, given, size);
    else
        snprintf(request->id, sizeof request->id, "%016" PRIx64,
                 request->service->next_request_id++);
}

/* A request may name its target by a whole URL (RFC 9112, 3.2.2). */
static const char *path_of(const char *target) {
    static const char SCHEME[] = "http://";
    if (strncasecmp(target, SCHEME, strlen(SCHEME)) != 0)
        return target;
    const char *path = strchr(target + strlen(SCHEME), '/');
    return path ? path : "/";
}

Request *request_begin(Service *service, Connection *connection, struct MHD_Connection *http,
                       const char *method, const char *path, const char *version) {
    Request *request = malloc(sizeof *request);
    if (!request)
        return NULL;
    *request =
        (Request){.service = service,
                  .connection = connection,
                  .http = http,
                  .method = method,
                  .path = path_of(path),
                  .started = clock_seconds(),
                  .body = body_empty(&service->body_share),
                  .turn = {.admission = &service->admission,
                           .ticket = {.job = &request->job, .caller.socket = connection->socket}}};
    if (strcmp(version, MHD_HTTP_VERSION_1_0) == 0)
        request->turn.ticket.caller.probe = PROBE_IMPOSSIBLE;
    job_begin(&request->job, &service->budget, NULL, service->settings.limits);
    choose_id(request);
    return request;
}

void request_end(Request *request) {
    body_clear(&request->job, &request->body);
    job_end(&request->job);
    log_request(request);
    request_enter(request, STAGE_IDLE);
    request->service->jobs_ended += request->accepted;
    free(request);
}

const char *request_header(const Request *request, const char *name) {
    return mhd->MHD_lookup_connection_value(request->http, MHD_HEADER_KIND, name);
}

void request_enter(Request *request, Stage stage) {
    connection_enter(&request->service->connections, request->connection, stage);
}

bool request_refuse(Request *request, Refusal refusal, const char *format, ...) {
    char detail[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    request->refusal = refusal;
    return job_fail(&request->job, FAULT_REQUEST, NOWHERE, "%s", detail);
}

void request_settle(Request *request, Refusal outcome) {
    if (request->outcome.status)
        return;
    request->outcome = outcome;
    Metrics *metrics = &request->service->metrics;
    metrics->requests[outcome.status]++;
    if (request->accepted)
        metrics_count_job(metrics, &request->cost, clock_seconds() - request->started);
}
