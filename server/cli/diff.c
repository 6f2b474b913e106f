/* `raypost diff`. */
#include "cli/diff.h"

#include <stdlib.h>

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/plan.h"
#include "commands.h"
#include "flags.h"
#include "json.h"

bool diff_pair(Invocation *invocation, DiskView *earlier, DiskView *later, Action action,
               Run *run) {
    *run = work_for(invocation, later, action);
    run->earlier_broker = &earlier->broker;
    run->earlier_input = earlier->input->name;
    bool done = run_in_worker(&invocation->workers, run);
    later->output_is_source |= earlier->output_is_source;
    later->withheld = later->withheld ? later->withheld : earlier->withheld;
    return done;
}

static void print_size(FILE *out, const ModelSize *size) {
    const double *sides = size->dimensions.at;
    const char *unit = unit_name(size->unit);
    fprintf(out, "%.5g x %.5g x %.5g%s%s, %zu triangles", sides[0], sides[1], sides[2],
            unit ? " " : "", unit ? unit : "", size->triangles);
}

void difference_print(FILE *out, const Difference *difference) {
    if (difference_found(difference))
        fprintf(out, "changed: area %.4g added, %.4g removed, %.4g recoloured",
                difference->added_area, difference->removed_area, difference->recolored_area);
    else
        fputs("unchanged", out);
    if (difference->hidden_area > 0)
        fprintf(out, ", about %.2g of it hidden", difference->hidden_area);
    fputs("; before ", out);
    print_size(out, &difference->before);
    fputs("; after ", out);
    print_size(out, &difference->after);
    fputc('\n', out);
}

/* With --exit-code, 1 means a change, so every failure gives 2, as with diff(1). */
static int diff_files(Plan *plan, Input *before, Input *after) {
    Invocation *invocation = plan->invocation;
    Job job;
    DiskView earlier, later;
    Run run;
    before->real_output = after->real_output;
    plan_begin_job(plan, before->obstacle ? before : after, &job, &later);
    disk_view_begin(&earlier, &job, &plan->workspace, before);
    earlier.options = later.options;
    bool draws = after->output;
    bool done =
        job_continues(&job) && (!draws || output_is_free(invocation, &later)) &&
        diff_pair(invocation, &earlier, &later, draws ? ACTION_DIFF : ACTION_COMPARE, &run) &&
        (!draws || output_write(invocation, &later, *run.pictures.items));
    (done ? print_warnings : print_failure)(&later);
    if (done)
        difference_print(draws && output_is_standard(after->output) ? stderr : stdout,
                         &run.difference);
    int status = !invocation->exit_code ? exit_status_of(&job)
                 : done                 ? difference_found(&run.difference)
                                        : EXIT_USAGE;
    job_end(&job);
    return status;
}

static int diff(Invocation *invocation) {
    Plan plan;
    if (invocation->output && !output_choose(invocation->output, &invocation->options))
        return EXIT_USAGE;
    if (!plan_inputs(&plan, invocation))
        return EXIT_USAGE;
    if (invocation->paths.count != 2 || plan.inputs.count != 2) {
        complain("diff takes two models, the earlier one first; see --help");
        return EXIT_USAGE;
    }
    Input before = plan.inputs.items[0];
    plan.inputs.items[0] = plan.inputs.items[--plan.inputs.count];
    if ((invocation->output || invocation->out_dir) && !plan_outputs(&plan))
        return EXIT_USAGE;
    invocation->workers.single_job = true;
    output_guard_signals();
    return diff_files(&plan, &before, plan.inputs.items);
}

int command_diff(const Kernel *kernel, char **arguments) {
    static const FileCommand COMMAND = {
        .introduction =
            "Usage: raypost diff OLD NEW [-o FILE] [--exit-code] [--OPTION VALUE]...\n\n"
            "Says how two models' surfaces differ, and draws them beside the change.\n"
            "With --exit-code, the status is 1 for a change and 2 for a failure.\n",
        .writes = true,
        .compares = true,
        .run = diff,
    };
    return invoke(&COMMAND, kernel, arguments);
}
