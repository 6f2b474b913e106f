/* `raypost inspect`. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"
#include "cli/work.h"
#include "commands.h"
#include "flags.h"

static bool print_report(const Catalog *catalog, DiskView *view) {
    Job *job = view->job;
    Run run;
    if (!catalog_run(catalog, view, ACTION_INSPECT, &run))
        return false;
    Bytes text = *run.documents.items;
    return (fwrite(text.data, 1, text.size, stdout) == text.size && fflush(stdout) == 0) ||
           job_fail(job, FAULT_REQUEST, NOWHERE, "can't write the report: %s", strerror(errno));
}

static int inspect(Invocation *invocation) {
    Catalog catalog;
    if (!work_gather(invocation, &catalog, false))
        return EXIT_FAILURE;
    if (catalog.inputs.count > 1) {
        complain("inspect takes one scene or model, not %zu; name one, such as %s",
                 catalog.inputs.count, catalog.inputs.items[0].path);
        return EXIT_USAGE;
    }
    invocation->workers.single_job = true;
    Job job;
    DiskView view;
    catalog_begin_job(&catalog, &catalog.inputs.items[0], &job, &view);
    if (!print_report(&catalog, &view))
        print_failure(&view);
    int status = exit_status_of(&job);
    job_end(&job);
    return status;
}

int command_inspect(const Kernel *kernel, char **arguments) {
    static const FileCommand COMMAND = {
        .introduction = "Usage: raypost inspect PATH [--OPTION VALUE]...\n\n"
                        "Prints what a scene, model or archive holds as JSON, without rendering.\n",
        .run = inspect,
    };
    return invoke(&COMMAND, kernel, arguments);
}
