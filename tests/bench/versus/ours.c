/* raypost's side: world_build, trace_closest and trace_shadows, just as a render calls them. */
#include "contest.h"
#include "raypost.h"
#include "scene/prepare.h"
#include "trace/kernel/traverse.h"

typedef struct {
    Tracer tracer;
    Job job;
    World world;
} Ours;

static void find_nearest(const Tracer *tracer, RayKind kind, const Ray *rays, uint32_t packets,
                         Hit *hits) {
    (void)kind;
    Ours *ours = (Ours *)tracer;
    trace_closest(&ours->job, &ours->world, rays, first_packets(packets), NULL, hits);
}

static uint32_t count_lit(const Tracer *tracer, RayKind kind, const Ray *rays, uint32_t packets) {
    (void)kind;
    Ours *ours = (Ours *)tracer;
    Rgb passed[PACKETS];
    uint32_t lit = 0;
    trace_shadows(&ours->job, &ours->world, rays, first_packets(packets), passed);
    for (uint32_t i = 0; i < packets; i++)
        lit += count_lanes(positive(passed[i].x));
    return lit;
}

/* The tree's shape depends on the picture, so each picture has a build of its own. */
static void run_picture(const Contest *contest, const Scene *scene, Picture picture) {
    Ours ours;
    Timer build = {0};
    do {
        if (build.runs)
            job_end(&ours.job);
        timer_start(&build);
        job_begin(&ours.job, contest->job->budget, contest->job->pool, DEFAULT_LIMITS);
        world_build(&ours.job, kernel_choose(KERNEL_NAME), scene,
                    (double)picture.side * picture.side, &ours.world);
        timer_stop(&build);
        require_success(&ours.job);
    } while (timer_wants_run(&build, contest));
    ours.tracer = (Tracer){find_nearest, count_lit, ours.world.origin, ours.world.scale, false};
    trace_and_report(contest, &ours.tracer, picture, "raypost", KERNEL_NAME, build.best);
    job_end(&ours.job);
}

void run_raypost(const Contest *contest) {
    Mesh mesh = contest->subject.mesh;
    Shape shape = {.kind = SHAPE_MESH, .to_world = affine_identity()};
    Material material = material_phong();
    Scene scene = scene_empty();
    scene.camera = CAMERA;
    scene.has_camera = true;
    scene.meshes.items = &mesh;
    scene.shapes.items = &shape;
    scene.materials.items = &material;
    scene.meshes.count = scene.shapes.count = scene.materials.count = 1;
    scene_prepare(contest->job, &scene, &(Options){0});
    require_success(contest->job);
    for (size_t i = 0; i < contest->picture_count; i++)
        run_picture(contest, &scene, contest->pictures[i]);
}
