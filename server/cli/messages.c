#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "escape.h"
#include "remedy.h"

/* A file in an archive is shown below the archive's path. */
static void print_message(const Input *input, Place place, const char *label, const char *text) {
    bool elsewhere = place.file && *place.file && strcmp(place.file, input->name) != 0;
    bool archived = elsewhere && file_type_by_name(input->path).kind == FILE_ARCHIVE;
    if (archived || !elsewhere)
        escape_write(stderr, input->path, ESCAPE_TERMINAL);
    if (archived)
        fputc('/', stderr);
    if (elsewhere)
        escape_write(stderr, place.file, ESCAPE_TERMINAL);
    if (place.line)
        fprintf(stderr, ":%zu", place.line);
    fprintf(stderr, ": %s", label);
    escape_write(stderr, text, ESCAPE_TERMINAL);
    fputc('\n', stderr);
}

static void print_withheld(const DiskView *view) {
    if (view->withheld)
        print_message(view->input, NOWHERE, "note: ", view->withheld);
}

void print_warnings(const DiskView *view) {
    const Job *job = view->job;
    for (size_t i = 0; i < job_warnings_kept(job); i++)
        print_message(view->input, job->warnings[i].place, "warning: ", job->warnings[i].text);
    if (job->warning_count > MAX_WARNINGS_KEPT) {
        char rest[64];
        snprintf(rest, sizeof rest, "and %zu more", job->warning_count - MAX_WARNINGS_KEPT);
        print_message(view->input, NOWHERE, "warning: ", rest);
    }
    if (job->warning_count)
        print_withheld(view);
}

static Explanation explain(const Problem *problem) {
    Explanation explanation = explanation_start(problem);
    if (*problem->option_value)
        explanation_add(&explanation, ", or pass --%s %s", problem->option, problem->option_value);
    else if (*problem->option)
        explanation_add(&explanation, "; choose with --%s", problem->option);
    return explanation;
}

void print_failure(const DiskView *view) {
    const Problem *problem = &view->job->problem;
    print_message(view->input, (Place){problem->file, problem->line}, "", explain(problem).text);
    if (problem->fault == FAULT_MISSING_FILE || problem->fault == FAULT_WARNING)
        print_withheld(view);
}

int exit_status_of(const Job *job) {
    return !job->failed                         ? EXIT_SUCCESS
           : job->problem.fault == FAULT_OPTION ? EXIT_USAGE
                                                : EXIT_FAILURE;
}
