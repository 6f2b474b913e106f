/* Our side of the formats that assimp reads. Their pictures and their damaged files are tested
 * through the command line, where a worker stands between assimp and the test. */
#include "sweeps.h"

static const char DAE[] =
    "<COLLADA version='1.4.1'><library_images><image id='i'><init_from>a.ppm</init_from></image>"
    "</library_images><library_effects><effect id='e'><profile_COMMON><technique><phong><diffuse>"
    "<texture texture='i' texcoord='uv'/></diffuse><emission><texture texture='gone' "
    "texcoord='uv'/>"
    "</emission></phong></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>"
    "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a' count='9'>"
    "0 0 0 1 0 0 0 1 0</float_array><technique_common><accessor source='#a' count='3' stride='3'>"
    "<param name='X'/><param name='Y'/><param name='Z'/></accessor></technique_common></source>"
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
    "<triangles count='1' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
    "<input semantic='TEXCOORD' source='#p' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
    "</library_geometries><library_visual_scenes><visual_scene id='s'>"
    "<node><instance_geometry url='#g'/></node><node><instance_geometry url='#g'/></node>"
    "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene>"
    "</COLLADA>";

#define FILES TEXT("a.dae", DAE), TEXT("a.ppm", RED_PPM)

static void instances_share_a_mesh(void **state) {
    Scene scene = must_load(*state, UPLOAD(FILES));
    assert_true(scene.shapes.count == 2 && scene.meshes.count == 1 && scene.images.count == 1);
}

static void a_lost_emission_map_leaves_no_glow(void **state) {
    Scene scene = must_load(*state, UPLOAD(FILES));
    assert_warning(*state, 0, "is missing");
    assert_color(material_of(&scene, 0)->emission, 0, 0, 0);
    assert_color(material_of(&scene, 0)->color, 1, 1, 1);
}

static void fails_cleanly_at_every_point(void **state) {
    sweep_upload(*state, UPLOAD(FILES));
    sweep_upload(*state,
                 UPLOAD((SourceFile){"a.zae", ROLE_FILE, packed(PACK_ZIP, UPLOAD(FILES), NULL)}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(instances_share_a_mesh),
        JOB_TEST(a_lost_emission_map_leaves_no_glow),
        JOB_TEST(fails_cleanly_at_every_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
