/* `raypost diff`. */
#include "cli/diff.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/work.h"
#include "commands.h"
#include "flags.h"
#include "json.h"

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
static int diff_files(Invocation *invocation, Catalog *catalog, Input *before, Input *after) {
    Job job;
    DiskView earlier, later;
    Run run;
    before->real_output = after->real_output;
    catalog_begin_job(catalog, before->obstacle ? before : after, &job, &later);
    disk_view_begin(&earlier, &job, &catalog->workspace, before);
    earlier.options = later.options;
    bool draws = after->output;
    bool done =
        job_continues(&job) && (!draws || output_is_free(invocation, &later)) &&
        catalog_compare(catalog, &earlier, &later, draws ? ACTION_DIFF : ACTION_COMPARE, &run) &&
        (!draws || output_write(invocation, &later, *run.pictures.items));
    if (done)
        print_warnings(&later, NULL);
    else
        print_failure(&later);
    if (done)
        difference_print(draws && output_is_standard(after->output) ? stderr : stdout,
                         &run.difference);
    int status = !invocation->exit_code ? exit_status_of(&job)
                 : done                 ? difference_found(&run.difference)
                                        : EXIT_USAGE;
    job_end(&job);
    return status;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int diff(Invocation *invocation) {
    Catalog catalog;
    if (invocation->wanted.output &&
        !output_choose(invocation->wanted.output, &invocation->wanted.options))
        return EXIT_USAGE;
    if (invocation->paths.count == 2 && is_folder(invocation->paths.items[0]) &&
        is_folder(invocation->paths.items[1]) && !*invocation->wanted.options.main)
        return diff_folders(invocation);
    if (!work_gather(invocation, &catalog, false))
        return EXIT_USAGE;
    if (invocation->paths.count != 2 || catalog.inputs.count != 2) {
        complain("diff takes two models or two folders, the earlier one first; see --help");
        return EXIT_USAGE;
    }
    Input before = catalog.inputs.items[0];
    catalog.inputs.items[0] = catalog.inputs.items[--catalog.inputs.count];
    if ((invocation->wanted.output || invocation->wanted.out_dir) &&
        !catalog_name_pictures(&catalog))
        return EXIT_USAGE;
    invocation->workers.single_job = true;
    output_guard_signals();
    return diff_files(invocation, &catalog, &before, catalog.inputs.items);
}

int command_diff(const Kernel *kernel, char **arguments) {
    static const FileCommand COMMAND = {
        .introduction = "Usage: raypost diff OLD NEW [-o FILE | --out-dir DIR] [--exit-code] "
                        "[--OPTION VALUE]...\n\n"
                        "Says how two models' surfaces differ, and draws them beside the change.\n"
                        "For two folders, --out-dir gets a picture of each change, summary.md and "
                        "summary.json.\n"
                        "With --exit-code, the status is 1 for a change and 2 for a failure.\n",
        .writes = true,
        .compares = true,
        .run = diff,
    };
    return invoke(&COMMAND, kernel, arguments);
}
