#include "http/work.h"

#include <string.h>

#include "json.h"

enum { NOT_WORTH_A_COPY = 1 << 20 };

bool work_render(Request *request, const Upload *upload) {
    FileSource source = upload_source(upload);
    return raypost_inspect_and_render(&request->job, request->service->kernel, &source,
                                      &upload->options, request->report, &request->result);
}

bool work_inspect(Request *request, const Upload *upload) {
    FileSource source = upload_source(upload);
    Report report;
    return raypost_inspect(&request->job, &source, &upload->options, &report) &&
           json_print_report(&request->job, &report, &request->result);
}

static bool read_and_work(Request *request, Work *work) {
    body_leave_share(&request->body);
    Upload upload = {.options = request->query};
    double start = job_clock(&request->job);
    if (!upload_read(&request->job, request->content_type, body_bytes(&request->body), &upload))
        return false;
    double splitting = job_clock(&request->job) - start;
    bool done = work(request, &upload);
    const Progress *progress = &request->job.progress;
    memcpy(request->cost.seconds, progress->seconds, sizeof progress->seconds);
    request->cost.seconds[PHASE_PARSE] += splitting;
    request->cost.rays = progress->rays;
    return done;
}

static void blame_how_it_was_sent(Request *request) {
    Problem *problem = &request->job.problem;
    if (problem->fault != FAULT_CONTENT && problem->fault != FAULT_UNSUPPORTED &&
        problem->fault != FAULT_AMBIGUOUS)
        return;
    const char *advice = upload_advice(request->content_type, body_bytes(&request->body));
    if (advice)
        snprintf(problem->detail, sizeof problem->detail, "%s", advice);
}

bool work_run(Request *request, Work *work) {
    Admission *admission = &request->service->admission;
    bool done = admission_wait(admission, &request->ticket) && read_and_work(request, work);
    admission_leave(admission, &request->ticket);
    request->cost.queued = request->job.seconds_paused;
    if (!done)
        blame_how_it_was_sent(request);
    return done;
}

void work_release(Request *request) {
    Job *job = &request->job;
    Body *body = &request->body;
    body_clear(job, body);
    if (job->bytes_held > 2 * request->result.size + NOT_WORTH_A_COPY &&
        body_append(job, body, request->result)) {
        request->result = body_bytes(body);
        body_restart_job(job, body);
    }
    body_leave_share(body);
}
