/* POST /v1/render, /v1/inspect and /v1/catalog, once the body is in. */
#include "http/work.h"

#include <stdlib.h>

#include "escape.h"
#include "http/catalog.h"
#include "http/events.h"
#include "http/problem.h"
#include "http/reply.h"
#include "http/routes.h"
#include "json.h"
#include "upload/field.h"

/* Proxies refuse replies with large headers. */
enum { WARNING_HEADERS_BYTES = 2048, MAX_WARNING_BYTES = 400, MAX_DIFFERENCE_BYTES = 640 };

static void await_turn(Run *run) {
    Turn *turn = run->context;
    admission_wait(turn->admission, &turn->ticket);
}

static void review(Run *run) {
    Turn *turn = run->context;
    double expected = pace_expected_seconds(&turn->pace, run->job, run->seconds_worked);
    if (admission_review(turn->admission, &turn->ticket, expected))
        run_pause(run, await_turn);
}

bool work_take_turn(Turn *turn, Workers *workers, Run *run) {
    run->watch = review;
    run->context = turn;
    await_turn(run);
    bool done = run_in_worker(workers, run);
    admission_leave(turn->admission, &turn->ticket);
    return done;
}

Run *work_prepare(Request *request, Action action) {
    request->run = (Run){.job = &request->job,
                         .action = action,
                         .options = &request->query,
                         .content_type = request->content_type,
                         .body = request->body.file,
                         .body_size = request->body.size};
    return &request->run;
}

bool work_run(Request *request, Action action) {
    Turn *turn = &request->turn;
    admission_wait(turn->admission, &turn->ticket);
    body_leave_share(&request->body);
    bool done = work_take_turn(turn, &request->service->workers, work_prepare(request, action));
    body_clear(&request->job, &request->body);

    const Progress *progress = &request->job.progress;
    request->cost.queued = request->turn.ticket.seconds[TICKET_WAITING];
    memcpy(request->cost.seconds, progress->seconds, sizeof progress->seconds);
    request->cost.rays = progress->rays;
    return done;
}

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

static void add_difference(Reply *reply, const Difference *difference) {
    cJSON *object = json_difference(difference);
    char text[MAX_DIFFERENCE_BYTES];
    reply_header(reply, "Raypost-Changed", "%s", difference_found(difference) ? "true" : "false");
    if (object && cJSON_PrintPreallocated(object, text, sizeof text, false))
        reply_header(reply, "Raypost-Difference", "%s", text);
    cJSON_Delete(object);
}

static bool join(Request *request) {
    return admission_join(&request->service->admission, &request->turn.ticket,
                          request->catalog ? TIER_CATALOG
                                           : admission_first_tier(request->body.size));
}

static bool run_and_reply(Request *request, Action action) {
    if (!join(request) || !work_run(request, action))
        return problem_send(request);
    const Run *run = &request->run;
    Bytes body = action == ACTION_INSPECT ? *run->documents.items : *run->pictures.items;
    Reply reply;
    reply_begin(&reply, request, SUCCESS,
                action == ACTION_INSPECT
                    ? "application/json"
                    : picture_format_info(picture_format_of(body))->media_type);
    const double *seconds = request->cost.seconds;
    reply_header(&reply, "Server-Timing", "parse;dur=%.3f, build;dur=%.3f, render;dur=%.3f",
                 seconds[PHASE_PARSE] * 1e3, seconds[PHASE_BUILD] * 1e3,
                 seconds[PHASE_RENDER] * 1e3);
    add_warnings(&reply, &request->job);
    if (run->has_difference)
        add_difference(&reply, &run->difference);
    reply.body = body;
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
    const char *plain = request->catalog ? "application/zip"
                                         : picture_format_info(request->query.format)->media_type;
    return weight > 0 && weight >= weight_of(request, plain);
}

static bool answer_with_events(Request *request) {
    request->turn.ticket.caller.probe = PROBE_NEEDLESS;
    return join(request) ? events_begin(request) : problem_send(request);
}

bool answer_render(Request *request) {
    return wants_events(request) ? answer_with_events(request)
                                 : run_and_reply(request, ACTION_RENDER);
}

bool answer_catalog(Request *request) {
    if (wants_events(request))
        return answer_with_events(request);
    Bytes zip;
    if (!join(request) || !catalog_request_run(request, &zip))
        return problem_send(request);
    CatalogCounts counts = catalog_request_counts(request);
    Reply reply;
    reply_begin(&reply, request, SUCCESS, "application/zip");
    reply_header(&reply, "Content-Disposition", "attachment; filename=\"catalog.zip\"");
    reply_header(&reply, "Raypost-Model-Count", "%zu", counts.models);
    reply_header(&reply, "Raypost-Failure-Count", "%zu", counts.failed);
    reply_header(&reply, "Raypost-Skipped-Count", "%zu", counts.skipped);
    reply.body = zip;
    reply.body_lasts = true;
    return reply_send(&reply, request);
}

bool answer_inspect(Request *request) {
    return run_and_reply(request, ACTION_INSPECT);
}
