/* POST /v1/render and POST /v1/inspect, once the body is in. */
#include <stdlib.h>

#include "escape.h"
#include "http/events.h"
#include "http/problem.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/work.h"
#include "upload/field.h"

/* Proxies refuse replies with large headers. */
enum { WARNING_HEADERS_BYTES = 2048, MAX_WARNING_BYTES = 400 };

static void add_warnings(Reply *reply, const Job *job) {
    static const char NAME[] = "Raypost-Warning";
    reply_header(reply, "Raypost-Warning-Count", "%zu", job->warning_count);
    size_t used = 0;
    for (size_t i = 0; i < job_warnings_kept(job) && used < WARNING_HEADERS_BYTES; i++) {
        const Warning *warning = &job->warnings[i];
        const char *file = warning->place.file ? warning->place.file : "";
        char text[MAX_WARNING_BYTES], line[32] = "";
        if (*file && warning->place.line)
            snprintf(line, sizeof line, ":%zu", warning->place.line);
        snprintf(text, sizeof text, "%s%s%s%s", file, line, *file ? ": " : "", warning->text);
        char *value = escape_copy(text, ESCAPE_HEADER);
        if (value &&
            (used += strlen(NAME) + strlen(value) + strlen(": \r\n")) <= WARNING_HEADERS_BYTES)
            reply_header(reply, NAME, "%s", value);
        free(value);
    }
}

static bool join(Request *request) {
    return admission_join(&request->service->admission, &request->ticket, request->body.size);
}

static bool run_and_reply(Request *request, Work *work, const char *type) {
    if (!join(request) || !work_run(request, work))
        return problem_send(request);
    Reply reply;
    reply_begin(&reply, request, SUCCESS, type);
    const double *seconds = request->cost.seconds;
    reply_header(&reply, "Server-Timing", "parse;dur=%.3f, build;dur=%.3f, render;dur=%.3f",
                 seconds[PHASE_PARSE] * 1e3, seconds[PHASE_BUILD] * 1e3,
                 seconds[PHASE_RENDER] * 1e3);
    add_warnings(&reply, &request->job);
    work_release(request);
    reply.body = request->result;
    reply.body_lasts = true;
    return reply_send(&reply, request);
}

/* The weight that the Accept header gives to this very type, and 0 if it doesn't name it. */
static double weight_of(const Request *request, const char *type) {
    for (Bytes rest = field_of(request_header(request, MHD_HTTP_HEADER_ACCEPT)); rest.size;) {
        Bytes range = field_take(&rest, ','), weight = field_parameter(range, "q");
        if (field_is(field_kind(range), type))
            return weight.size ? strtod(weight.data, NULL) : 1; /* the header is terminated */
    }
    return 0;
}

static bool wants_events(const Request *request) {
    double weight = weight_of(request, "text/event-stream");
    return weight > 0 && weight >= weight_of(request, "image/png");
}

bool answer_render(Request *request) {
    if (!wants_events(request))
        return run_and_reply(request, work_render, "image/png");
    request->ticket.caller.probe = PROBE_NEEDLESS;
    return join(request) ? events_begin(request) : problem_send(request);
}

bool answer_inspect(Request *request) {
    return run_and_reply(request, work_inspect, "application/json");
}
