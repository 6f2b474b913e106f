/* The BVH against brute force, and the cases that break naive trees and triangle tests. */
#include "rig.h"

#include "../meshes.h"

static Vec3 random_point(uint64_t *seed, double size) {
    double x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return vec3(x, y, random_between(seed, -size, size));
}

static void write_point(Job *job, Writing *text, const char *before, Vec3 point) {
    write_text(job, text, "%s %.9g %.9g %.9g", before, point.x, point.y, point.z);
}

static Scene load_written(Job *job, const Writing *scene_text, const Writing *obj) {
    Scene scene;
    assert_true(try_load(job,
                         UPLOAD((SourceFile){"a.scn", ROLE_FILE, written(scene_text)},
                                (SourceFile){"a.obj", ROLE_FILE, written(obj)}),
                         (Options){0}, &scene));
    return scene;
}

/* Triangles whose sizes differ a hundredfold. */
static void write_heap(Job *job, Writing *obj, uint64_t *seed, int triangles) {
    for (int i = 0; i < triangles; i++) {
        Vec3 center = random_point(seed, 1);
        double size = i % 97 == 0 ? 1 : exp(random_between(seed, -4.5, -1.5));
        for (int corner = 0; corner < 3; corner++)
            write_point(job, obj, "\nv", vec3_add(center, random_point(seed, size)));
        write_text(job, obj, "\nf -3 -2 -1\n");
    }
}

/* Spheres, and copies of a heap. */
static Scene random_scene(Job *job, uint64_t *seed, int spheres, int triangles, int copies) {
    Writing text = {0}, obj = {0};
    write_heap(job, &obj, seed, triangles);
    for (int i = 0; i < spheres; i++) {
        write_point(job, &text, "sphere", random_point(seed, 2));
        write_text(job, &text, " %g\n", random_between(seed, 0.01, 0.15));
    }
    for (int i = 0; i < copies; i++) {
        write_point(job, &text, "obj a.obj\ntranslate", random_point(seed, 1));
        write_point(job, &text, "\nrotate 70", random_point(seed, 1));
        write_text(job, &text, "\nscale 1 0.5 %d\n", i % 2 ? -1 : 1);
    }
    return load_written(job, &text, &obj);
}

static double brute_sphere(Vec3 o, Vec3 d) {
    double a = vec3_dot(d, d), b = vec3_dot(o, d), root = sqrt(b * b - a * (vec3_dot(o, o) - 1));
    return -b - root > 0 ? (-b - root) / a : -b + root > 0 ? (-b + root) / a : INFINITY;
}

static double brute_triangle(const Mesh *mesh, uint32_t triangle, Vec3 o, Vec3 d) {
    Vec3 a = mesh_corner(mesh, triangle, 0), ab = vec3_sub(mesh_corner(mesh, triangle, 1), a);
    Vec3 ac = vec3_sub(mesh_corner(mesh, triangle, 2), a), from = vec3_sub(o, a);
    Vec3 p = vec3_cross(d, ac), q = vec3_cross(from, ab);
    double volume = vec3_dot(p, ab), u = vec3_dot(from, p) / volume, v = vec3_dot(d, q) / volume;
    double distance = vec3_dot(q, ac) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : INFINITY;
}

static double brute_force(const Scene *scene, Vec3 origin, Vec3 direction) {
    double nearest = INFINITY;
    for (const Shape *shape = scene->shapes.items;
         shape < scene->shapes.items + scene->shapes.count; shape++) {
        Affine inverse = affine_inverse(&shape->to_world);
        Vec3 o = affine_point(&inverse, origin),
             d = affine_direction(&inverse, vec3_unit(direction));
        if (shape->kind == SHAPE_SPHERE) {
            nearest = fmin(nearest, brute_sphere(o, d));
            continue;
        }
        const Mesh *mesh = &scene->meshes.items[shape->mesh];
        for (uint32_t i = 0; i < mesh->triangle_count; i++)
            nearest = fmin(nearest, brute_triangle(mesh, i, o, d));
    }
    return nearest;
}

/* Origins and directions spread by these amounts: a narrow bundle goes by its beam, and a wide one
 * ray by ray. Every fifth lane is empty. */
static void check_bundle(Job *job, const World *world, uint64_t *seed, double origins,
                         double directions) {
    enum { RAYS = 128 };
    Ray rays[PACKETS] = {0}, short_rays[PACKETS] = {0};
    double expected[RAYS], t_max[RAYS];
    Vec3 start = random_point(seed, 2), heading = vec3_sub(random_point(seed, 0.3), start);
    for (int i = 0; i < RAYS; i++) {
        Vec3 origin = vec3_add(start, random_point(seed, origins));
        Vec3 direction = vec3_add(heading, random_point(seed, directions));
        expected[i] = i % 5 ? brute_force(world->scene, origin, direction) : INFINITY;
        t_max[i] = i % 5 ? random_between(seed, 0.1, 3) : -1;
        set_ray(world, rays, i, origin, direction, i % 5 ? INFINITY : -1);
        set_ray(world, short_rays, i, origin, direction, t_max[i]);
    }
    Hit hits[PACKETS];
    Rgb passed[PACKETS];
    trace_closest(job, world, rays, first_packets(RAYS / LANES), NULL, hits);
    trace_shadows(job, world, short_rays, first_packets(RAYS / LANES), passed);
    for (int i = 0; i < RAYS; i++) {
        assert_int_equal(was_found(hits, i), expected[i] < INFINITY);
        if (was_found(hits, i))
            assert_near(distance_to(world, hits, i), expected[i], 2e-4);
        assert_near(passed[i / LANES].x[i % LANES], t_max[i] > 0 && expected[i] > t_max[i], 0);
    }
}

static void random_scenes_match_brute_force(void **state) {
    static const struct {
        int spheres, triangles, copies;
        uint32_t picture_size; /* which sets the size of leaves */
    } scenes[] = {{1, 1, 0, 512},   {2, 3, 1, 512},   {40, 30, 2, 8},    {1500, 1, 0, 512},
                  {9, 3000, 1, 16}, {9, 3000, 1, 64}, {20, 9000, 4, 512}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        job_restart(*state);
        Scene scene =
            random_scene(*state, &seed, scenes[i].spheres, scenes[i].triangles, scenes[i].copies);
        World world = world_of(*state, &scene, scenes[i].picture_size);
        assert_int_equal(world.objects[scene.shapes.count - 1].geometry == GEOMETRY_INSTANCE,
                         scenes[i].copies > 2);
        check_bundle(*state, &world, &seed, 0, 0.05);
        check_bundle(*state, &world, &seed, 0.1, 0);
        check_bundle(*state, &world, &seed, 1.5, 4);
    }
}

static void assert_same_tree(const BvhNode *a, const BvhNode *b) {
    for (const BvhChild *x = a->children, *y = b->children; x < a->children + BVH_WIDTH; x++, y++) {
        assert_int_equal(x->kind, y->kind);
        assert_int_equal(x->count, y->count);
        if (x->kind == CHILD_NODE)
            assert_same_tree(x->node, y->node);
        else if (x->kind == CHILD_TRIANGLES)
            assert_memory_equal(x->triangles, y->triangles,
                                sizeof(float) * TRIANGLE_ROWS * x->count);
    }
}

/* Tints are multiplied in the tree's order, so equal pixels need equal trees. */
static void every_kernel_builds_the_same_tree(void **state) {
    Job *job = *state;
    uint64_t seed = 3;
    Writing text = {0}, obj = {0};
    write_text(job, &text, "obj a.obj\n");
    write_heap(job, &obj, &seed, 5000);
    Scene scene = load_written(job, &text, &obj);
    assert_same_tree(world_of(job, &scene, 64).tree, world_on("baseline", job, &scene, 64).tree);
}

/* A lumpy closed surface about the origin: two poles, and rings of vertices between them. */
static void write_closed_mesh(Job *job, Writing *obj, uint64_t *seed) {
    enum { SIDE = 24 };
    for (int ring = 0; ring <= SIDE; ring++) {
        for (int step = 0; step < SIDE; step++) {
            bool pole = ring % SIDE == 0;
            double radius = pole ? 1 : random_between(seed, 0.98, 1), up = M_PI * ring / SIDE;
            double across = pole ? 0 : radius * sin(up), around = 2 * M_PI * step / SIDE;
            write_point(job, obj, "\nv",
                        vec3(across * cos(around), radius * cos(up), across * sin(around)));
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        int next = i / SIDE * SIDE + (i + 1) % SIDE;
        write_text(job, obj, "\nf %d %d %d %d\n", i + 1, next + 1, next + SIDE + 1, i + SIDE + 1);
    }
}

static void no_ray_slips_through_an_edge_or_a_corner(void **state) {
    Job *job = *state;
    uint64_t seed = 2;
    Writing text = {0}, obj = {0};
    write_text(job, &text, "obj a.obj\n");
    write_closed_mesh(job, &obj, &seed);
    Scene scene = load_written(job, &text, &obj);
    World world = world_of(job, &scene, 512);
    const Mesh *mesh = scene.meshes.items;
    for (int round = 0; round < 40000 / BUNDLE_RAYS; round++) {
        Ray rays[PACKETS];
        Hit hits[PACKETS];
        for (int i = 0; i < BUNDLE_RAYS; i++) {
            uint32_t triangle = random_next(&seed) % mesh->triangle_count;
            Vec3 from = mesh_corner(mesh, triangle, i % 3);
            Vec3 edge = vec3_sub(mesh_corner(mesh, triangle, (i + 1) % 3), from);
            Vec3 target = vec3_add(from, vec3_scale(edge, i % 2 * random_between(&seed, 0, 1)));
            Vec3 origin = random_point(&seed, round % 2 * 0.3);
            set_ray(&world, rays, i, origin, vec3_sub(target, origin), INFINITY);
        }
        trace_closest(job, &world, rays, first_packets(PACKETS), NULL, hits);
        for (int i = 0; i < BUNDLE_RAYS; i++)
            assert_true(was_found(hits, i));
    }
}

static int depth_of(const BvhNode *node) {
    int deepest = 0;
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        int depth =
            node->children[slot].kind != CHILD_NODE ? 0 : depth_of(node->children[slot].node);
        deepest = depth > deepest ? depth : deepest;
    }
    return 1 + deepest;
}

static void the_first_of_many_coincident_shapes_wins_in_a_shallow_tree(void **state) {
    Job *job = *state;
    Writing text = {0}, obj = {0};
    write_text(job, &obj, TRIANGLE_OBJ);
    for (int i = 0; i < 20000; i++)
        write_text(job, &text, "cube\n");
    Scene scene = load_written(job, &text, &obj);
    World world = world_of(job, &scene, 512);
    assert_in_range(depth_of(world.tree), 1, 6);
    Ray ray = {.t_max = NO_RAY};
    Hit hit;
    set_ray(&world, &ray, 0, vec3(0.1, 0.2, 5), vec3(0, 0, -1), INFINITY);
    trace_closest(job, &world, &ray, 1, NULL, &hit);
    assert_int_equal(hit.object[0], 0);
}

/* With boxes that hold everything, children are visited in the order of their slots. */
static BvhNode in_order(const BvhNode *node, int count, int permutation) {
    BvhNode shuffled = *node;
    for (int slot = 0; slot < count; permutation /= count - slot, slot++) {
        BvhChild *other = &shuffled.children[slot + permutation % (count - slot)], child = *other;
        *other = shuffled.children[slot];
        shuffled.children[slot] = child;
        for (int axis = 0; axis < 3; axis++)
            shuffled.half_size[axis][slot] = 1e3f;
    }
    return shuffled;
}

/* Squares fan out from a hinge, the first listed the farthest. Next to the hinge all are tied.
 * Further out each ties with its neighbours alone, and at last with none. */
static void near_ties_give_the_same_hit_in_any_order_of_discovery(void **state) {
    enum { SQUARES = 4, PERMUTATIONS = 24 };
    Job *job = *state;
    Scene scene = must_load(job, UPLOAD(TEXT("a.scn", "square\n"
                                                      "square\nrotate 0.02 0 1 0\n"
                                                      "square\nrotate 0.04 0 1 0\n"
                                                      "square\nrotate 0.06 0 1 0\n")));
    World world = world_of(job, &scene, 512);
    const BvhNode *root = world.tree;
    Ray rays[PACKETS];
    Hit expected[PACKETS], hits[PACKETS];
    for (int i = 0; i < BUNDLE_RAYS; i++)
        set_ray(&world, rays, i, vec3(-0.45 * i / BUNDLE_RAYS, 0, 5), vec3(0, 0, -1), INFINITY);
    trace_closest(job, &world, rays, first_packets(PACKETS), NULL, expected);
    uint32_t winners = 0;
    for (int permutation = 0; permutation < PERMUTATIONS; permutation++) {
        BvhNode node = in_order(root, SQUARES, permutation);
        world.tree = &node;
        trace_closest(job, &world, rays, first_packets(PACKETS), NULL, hits);
        for (int i = 0; i < BUNDLE_RAYS; i++) {
            assert_true(was_found(hits, i));
            assert_int_equal(hits[i / LANES].object[i % LANES],
                             expected[i / LANES].object[i % LANES]);
            winners |= 1U << hits[i / LANES].object[i % LANES];
        }
    }
    assert_int_equal(winners, (1U << SQUARES) - 1);
}

static void rays_of_nan_hit_nothing_and_spare_their_neighbours(void **state) {
    Job *job = *state;
    Scene scene = must_load(job, UPLOAD(TEXT("a.scn", "sphere\nobj a.obj\ncone\nplane\nsquare\n"),
                                        TEXT("a.obj", TRIANGLE_OBJ)));
    World world = world_of(job, &scene, 512);
    Ray rays[PACKETS];
    Hit hits[PACKETS];
    for (int i = 0; i < BUNDLE_RAYS; i++)
        set_ray(&world, rays, i, vec3(i % 3 == 1 ? NAN : 0, 0, 5),
                vec3(0, i % 3 == 2 ? NAN : 0, -1), INFINITY);
    trace_closest(job, &world, rays, first_packets(PACKETS), NULL, hits);
    for (int i = 0; i < BUNDLE_RAYS; i++)
        assert_near(was_found(hits, i) ? distance_to(&world, hits, i) : 0, i % 3 ? 0 : 4, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(random_scenes_match_brute_force),
        JOB_TEST(every_kernel_builds_the_same_tree),
        JOB_TEST(no_ray_slips_through_an_edge_or_a_corner),
        JOB_TEST(the_first_of_many_coincident_shapes_wins_in_a_shallow_tree),
        JOB_TEST(near_ties_give_the_same_hit_in_any_order_of_discovery),
        JOB_TEST(rays_of_nan_hit_nothing_and_spare_their_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
