/* `raypost render`. */
#include <stdlib.h>

#include "catalog/entry.h"
#include "cli/output.h"
#include "cli/site.h"
#include "cli/watch.h"
#include "cli/work.h"
#include "commands.h"
#include "flags.h"

typedef struct {
    Invocation *invocation;
    Catalog catalog;
    Site site;
    Watch watch;
} Rendering;

static bool draw(Rendering *rendering, DiskView *view, Bytes *picture) {
    if (rendering->site.manifest.kept)
        return entry_draw(&rendering->catalog, view, picture);
    Run run;
    if (!catalog_run(&rendering->catalog, view, ACTION_RENDER, &run))
        return false;
    *picture = *run.pictures.items;
    return true;
}

static void make_picture(void *context, DiskView *view) {
    Rendering *rendering = context;
    Bytes picture;
    if (job_continues(view->job) && output_is_free(rendering->invocation, view) &&
        draw(rendering, view, &picture))
        output_write(rendering->invocation, view, picture);
}

static void conclude(void *context, DiskView *view) {
    Rendering *rendering = context;
    watch_report(&rendering->watch, view);
    if (rendering->site.manifest.kept) {
        entry_conclude(&rendering->catalog, view);
        site_checkpoint(&rendering->site);
    }
}

static bool render_all(Rendering *rendering) {
    Invocation *invocation = rendering->invocation;
    Catalog *catalog = &rendering->catalog;
    invocation->workers.single_job = catalog->inputs.count == 1;
    output_guard_signals();
    Step step = {make_picture, conclude, rendering};
    if (!site_save(&rendering->site) || !watch_run(&rendering->watch, catalog, step))
        return false;
    output_release_held_back(invocation, catalog, step);
    return (!invocation->prune || site_prune(&rendering->site)) && site_save(&rendering->site);
}

static int sum_up(const Rendering *rendering) {
    const Catalog *catalog = &rendering->catalog;
    size_t count = catalog->inputs.count, failures = rendering->watch.failures, unchanged = 0;
    for (size_t i = 0; i < count; i++)
        unchanged += catalog->inputs.items[i].unchanged;
    print_folded(&rendering->watch.folding);
    print_skipped(catalog);
    if (rendering->invocation->prune)
        complain("%zu drawn, %zu unchanged, %zu pruned", count - failures - unchanged, unchanged,
                 rendering->site.pruned);
    else if (rendering->site.manifest.kept)
        complain("%zu drawn, %zu unchanged", count - failures - unchanged, unchanged);
    if (failures && count > 1)
        complain("%zu of %zu inputs failed", failures, count);
    return rendering->watch.status;
}

static bool flags_agree(const Invocation *invocation, const Catalog *catalog) {
    const char *output = invocation->wanted.output;
    if (output && catalog->inputs.count > 1)
        return complain("-o names one picture, but there are %zu inputs; use --out-dir",
                        catalog->inputs.count);
    if (output && (invocation->manifest || invocation->gallery || invocation->prune))
        return complain("--gallery, --manifest and --prune are for a folder of pictures; use "
                        "--out-dir, not -o");
    return !invocation->prune || catalog->sources.count || catalog->has_gaps ||
           complain("--prune must know where the models are; name their folder, or pass --root");
}

static int render(Invocation *invocation) {
    CatalogOptions *wanted = &invocation->wanted;
    if (wanted->output && !output_choose(wanted->output, &wanted->options))
        return EXIT_USAGE;
    Rendering rendering = {.invocation = invocation};
    Catalog *catalog = &rendering.catalog;
    if (!work_gather(invocation, catalog,
                     wanted->out_dir || invocation->gallery || invocation->manifest))
        return EXIT_FAILURE;
    if (!flags_agree(invocation, catalog))
        return EXIT_USAGE;
    bool done = catalog_name_pictures(catalog) && site_open(&rendering.site, invocation, catalog) &&
                render_all(&rendering);
    site_close(&rendering.site);
    return done ? sum_up(&rendering) : EXIT_FAILURE;
}

int command_render(const Kernel *kernel, char **arguments) {
    static const FileCommand COMMAND = {
        .introduction =
            "Usage: raypost render PATH... [-o FILE | --out-dir DIR] [--OPTION VALUE]...\n\n"
            "Renders scenes, models and archives of them. For a folder, it renders\n"
            "every scene and model inside, and the pictures mirror their paths.\n",
        .writes = true,
        .catalogs = true,
        .run = render,
    };
    return invoke(&COMMAND, kernel, arguments);
}
