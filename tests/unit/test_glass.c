/* Closed glass faces outwards, however it was wound. */
#include "meshes.h"
#include "uploads.h"

enum { BOX_TRIANGLES = 12 };

typedef struct {
    double x, radius;
    const char *material;
    int expected; /* 1 for outwards, -1 for inwards, and 0 for as it was written */
    bool lidless;
} Box;

/* Each face has its own vertices, and is wound at random. `sides` gets 1 or -1 for each. */
static void write_box(Job *job, Writing *text, Box box, uint64_t *seed, int sides[6]) {
    static const int QUAD[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    write_text(job, text, "usemtl %s\n", box.material);
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, way = face % 2 ? 1 : -1;
        sides[face] = random_next(seed) % 2 ? 1 : -1;
        for (int i = 0; i < 4; i++) {
            const int *corner = QUAD[sides[face] * way > 0 ? i : 3 - i];
            Vec3 p;
            p.at[axis] = way * box.radius * (box.lidless && face == 5 ? 1.5 : 1);
            p.at[(axis + 1) % 3] = corner[0] * box.radius;
            p.at[(axis + 2) % 3] = corner[1] * box.radius;
            write_text(job, text, "v %g %g %g\nvt %g %g\n", p.x + box.x, p.y, p.z, p.y, p.z);
        }
        write_text(job, text, "f -4/-4 -3/-3 -2/-2 -1/-1\n");
    }
}

static void check_box(const Mesh *mesh, uint32_t first, Box box, const int sides[6]) {
    for (uint32_t t = first; t < first + BOX_TRIANGLES; t++) {
        Vec3 p = mesh_corner(mesh, t, 1), outwards = vec3(p.x - box.x, p.y, p.z);
        int side = vec3_dot(mesh_area_vector(mesh, t), outwards) > 0 ? 1 : -1;
        assert_int_equal(side, box.expected ? box.expected : sides[(t - first) / 2]);
        assert_near(mesh->uvs[mesh->uv_corners[t].at[1]].u, p.y, 1e-5);
    }
}

static void check_boxes(Job *job, const Box *boxes, size_t count) {
    static char model[1 << 14];
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        int sides[8][6];
        Writing text = {0};
        for (size_t i = 0; i < count; i++)
            write_box(job, &text, boxes[i], &seed, sides[i]);
        assert_true(text.count < sizeof model);
        SourceFile file = {"a.obj", ROLE_FILE, {memcpy(model, text.items, text.count), text.count}};
        Scene scene = must_load(
            job, UPLOAD(file, TEXT("a.mtl", "newmtl glass\nillum 7\nTf 1\nNi 1.5\n"
                                            "newmtl ice\nillum 7\nTf 1\nNi 1.3\nnewmtl wood\n")));
        for (size_t i = 0; i < count; i++)
            check_box(scene.meshes.items, (uint32_t)i * BOX_TRIANGLES, boxes[i], sides[i]);
    }
}

#define CHECK(...) check_boxes(*state, (Box[]){__VA_ARGS__}, COUNT_OF(((Box[]){__VA_ARGS__})))

static void closed_glass_faces_outwards(void **state) {
    CHECK({0, 1, "glass", 1, false});
    CHECK({0, 1, "glass", 1, false}, {1.5, 0.75, "glass", 1, false}, {9, 2, "glass", 1, false});
}

static void nested_shells_of_one_glass_alternate(void **state) {
    CHECK({0, 2, "glass", -1, false}, {0, 4, "glass", 1, false}, {0, 1, "glass", 1, false},
          {3, 0.5, "glass", -1, false});
    CHECK({0, 4, "glass", 1, false}, {0, 2, "ice", 1, false});
}

static void glass_may_share_edges_with_other_things(void **state) {
    CHECK({0, 1, "glass", 1, false}, {2, 1, "wood", 0, false}, {-2, 1, "ice", 1, false});
}

static void open_or_opaque_shells_stay_as_they_are(void **state) {
    CHECK({0, 1, "glass", 0, true}, {5, 1, "wood", 0, false});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(closed_glass_faces_outwards),
        JOB_TEST(nested_shells_of_one_glass_alternate),
        JOB_TEST(glass_may_share_edges_with_other_things),
        JOB_TEST(open_or_opaque_shells_stay_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
