/* The glTF reader, on small documents over one buffer. The JSON is written with ' for ". */
#include "uploads.h"

#include <stdio.h>

#include "base/base64.h"

static const struct {
    float positions[4][3], normals[4][3], uvs[4][2];
    uint16_t indices[6];
    float weights[4][4];
    uint8_t joints[4][4];
    int16_t quantized[4][4];
    float mirrored_uvs[4][2];
} DATA = {
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
    {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
    {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
    {0, 1, 2, 0, 2, 3},
    {{1}, {2}, {0.5F, 0.5F}, {0, 1}},
    {{0, 1, 9}, {0, 1}, {0, 1}, {0, 1}},
    {{-32768, 0, 0, 7}, {32767, 0, 0, 7}, {32767, 32767, 0, 7}, {0, 32767, 0, 7}},
    {{0, 1}, {1, 1}, {1, 0}, {1, 1}},
};

/* Accessors 0 to 7 are the members of DATA. A test's own follow them. */
static const char FRAME[] =
    "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':284}],"
    "'bufferViews':[{'buffer':0,'byteLength':284},"
    "{'buffer':0,'byteOffset':220,'byteLength':32,'byteStride':8}],"
    "'accessors':[{'bufferView':0,'count':4,'type':'VEC3','componentType':5126},"
    "{'bufferView':0,'byteOffset':48,'count':4,'type':'VEC3','componentType':5126},"
    "{'bufferView':0,'byteOffset':96,'count':4,'type':'VEC2','componentType':5126},"
    "{'bufferView':0,'byteOffset':128,'count':6,'type':'SCALAR','componentType':5123},"
    "{'bufferView':0,'byteOffset':140,'count':4,'type':'VEC4','componentType':5126},"
    "{'bufferView':0,'byteOffset':204,'count':4,'type':'VEC4','componentType':5121},"
    "{'bufferView':1,'count':4,'type':'VEC3','componentType':5122,'normalized':true},"
    "{'bufferView':0,'byteOffset':252,'count':4,'type':'VEC2','componentType':5126}";

#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define PLAIN "'indices':3,'attributes':{'POSITION':0}"
#define MAPPED(uvs)                                                                                \
    "'material':0,'indices':3,'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':" uvs "}"
#define TEXTURES "'textures':[{'source':0},{'source':1}],'images':[{'uri':'a.ppm'},{'uri':'gone'}]"
#define MATERIAL(members) MESH(MAPPED("2")) "," TEXTURES ",'materials':[{" members "}]"

static const FileSource *model_with(const char *accessors, const char *members) {
    static char text[4096];
    static SourceFile files[3];
    static const FileSource source = {files, COUNT_OF(files), NULL};
    snprintf(text, sizeof text, "%s%s%s],%s}", FRAME, *accessors ? "," : "", accessors, members);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    files[0] = TEXT("a.gltf", text);
    files[1] = (SourceFile){"a.bin", ROLE_FILE, BYTES_OF_VALUE(DATA)};
    files[2] = TEXT("a.ppm", RED_PPM);
    return &source;
}

static const FileSource *model(const char *members) {
    return model_with("", members);
}

static Vec3 corner_of(const Scene *scene, size_t shape, size_t triangle, int corner) {
    const Mesh *mesh = &scene->meshes.items[scene->shapes.items[shape].mesh];
    Vec3 point = vec3_from_floats(mesh->positions[mesh->triangles[triangle].at[corner]].at);
    return affine_point(&scene->shapes.items[shape].to_world, vec3_add(mesh->origin, point));
}

#define assert_point(point, x, y, z)                                                               \
    assert_near(vec3_length(vec3_sub(point, vec3(x, y, z))), 0, 1e-5)

static void strips_and_fans_keep_their_winding(void **state) {
    Scene fan = must_load(*state, model(MESH("'mode':6,'attributes':{'POSITION':0}")));
    assert_int_equal(fan.meshes.items->triangle_count, 2);
    assert_point(corner_of(&fan, 0, 1, 0), 1, 1, 0);
    assert_point(corner_of(&fan, 0, 1, 1), 0, 1, 0);
    assert_null(fan.meshes.items->normals);
    Scene strip = must_load(*state, model(MESH("'mode':5,'attributes':{'POSITION':0}")));
    assert_point(corner_of(&strip, 0, 1, 0), 1, 0, 0);
    assert_point(corner_of(&strip, 0, 1, 1), 0, 1, 0);
}

static void accessors_may_be_quantized_interleaved_and_sparse(void **state) {
    Scene scene = must_load(*state, model(MESH("'indices':3,'attributes':{'POSITION':6}")));
    assert_point(corner_of(&scene, 0, 0, 0), -1, 0, 0);
    assert_point(corner_of(&scene, 0, 0, 2), 1, 1, 0);
    scene = must_load(*state, model_with("{'count':3,'type':'VEC3','componentType':5126,'sparse':{"
                                         "'count':2,'values':{'bufferView':0,'byteOffset':24},"
                                         "'indices':{'bufferView':0,'byteOffset':130,"
                                         "'componentType':5123}}}",
                                         MESH("'attributes':{'POSITION':8}")));
    assert_point(corner_of(&scene, 0, 0, 0), 0, 0, 0);
    assert_point(corner_of(&scene, 0, 0, 1), 1, 1, 0);
    assert_point(corner_of(&scene, 0, 0, 2), 0, 1, 0);
}

static void primitives_merge_and_take_only_their_own_vertices(void **state) {
    Scene scene = must_load(
        *state, model_with("{'bufferView':0,'byteOffset':134,'count':3,'type':'SCALAR',"
                           "'componentType':5123}",
                           "'materials':[{'name':'a'},{'name':'b'}],'meshes':[{'primitives':["
                           "{'material':0,'indices':8,'attributes':{'POSITION':0}},"
                           "{'material':1,'indices':8,'attributes':{'POSITION':6}}]}]"));
    assert_int_equal(scene.meshes.count, 1);
    assert_int_equal(scene.meshes.items->position_count, 6);
    assert_point(corner_of(&scene, 0, 0, 2), 0, 1, 0);
    assert_point(corner_of(&scene, 0, 1, 0), -1, 0, 0);
    assert_string_equal(face_material(&scene, 0, 1)->name, "b");
}

static void nodes_of_the_default_scene_share_their_mesh(void **state) {
    Scene scene = must_load(
        *state,
        model(MESH(PLAIN) ",'scene':1,'scenes':[{'nodes':[3]},{'nodes':[1,4]}],'nodes':["
                          "{'mesh':0,'translation':[0,0,1],'rotation':[0,0,1,1],'scale':[2,1,1]},"
                          "{'children':[0,2],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,10,0,0,1]},"
                          "{'mesh':0},{'mesh':0},"
                          "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}]"));
    assert_int_equal(scene.meshes.count, 1);
    assert_int_equal(scene.shapes.count, 2);
    assert_point(corner_of(&scene, 0, 0, 1), 10, 2, 1);
    assert_point(corner_of(&scene, 1, 0, 1), 11, 0, 0);
}

static void gpu_instances_move_before_their_node(void **state) {
    Scene scene = must_load(*state, model(MESH(PLAIN) ",'nodes':[{'mesh':0,'scale':[3,3,3],"
                                                      "'extensions':{'EXT_mesh_gpu_instancing':{"
                                                      "'attributes':{'TRANSLATION':0}}}}]"));
    assert_int_equal(scene.shapes.count, 4);
    assert_point(corner_of(&scene, 2, 0, 1), 6, 3, 0);
}

static void a_nodes_morph_weights_override_the_meshs(void **state) {
    Scene scene = must_load(*state, model("'nodes':[{'mesh':0},{'mesh':0,'weights':[0,2]}],"
                                          "'meshes':[{'weights':[0.5,0],'primitives':[{" PLAIN
                                          ",'targets':[{'POSITION':1},{'POSITION':0}]}]}]"));
    assert_point(corner_of(&scene, 0, 0, 1), 1, 0, 0.5);
    assert_point(corner_of(&scene, 1, 0, 1), 3, 0, 0);
}

#define SKINNED                                                                                    \
    MESH("'indices':3,'attributes':{'POSITION':0,'NORMAL':1,'JOINTS_0':5,'WEIGHTS_0':4}")

static void a_skin_follows_its_joints_and_not_its_node(void **state) {
    Scene scene =
        must_load(*state, model(SKINNED ",'skins':[{'joints':[2,3]}],'nodes':["
                                        "{'mesh':0,'skin':0,'translation':[9,9,9],'scale':[5,5,5]},"
                                        "{'mesh':0,'skin':0,'scale':[-1,1,1]},"
                                        "{'translation':[0,0,4]},{'rotation':[1,0,0,1]}]"));
    assert_point(corner_of(&scene, 0, 0, 1), 1, 0, 4);
    assert_point(corner_of(&scene, 0, 0, 2), 1, 0.5, 2.5);
    assert_point(corner_of(&scene, 0, 1, 2), 0, 0, 1);
    assert_point(vec3_from_floats(scene.meshes.items->normals[3].at), 0, -1, 0);
    assert_point(corner_of(&scene, 1, 0, 1), 1, 0, 4);
    assert_true(affine_determinant(&scene.shapes.items[1].to_world) < 0);
}

static void assert_tangent(const Mesh *mesh, size_t triangle, Vec3 direction, float sign) {
    for (int corner = 0; corner < 3; corner++) {
        Quad tangent = mesh->tangents[mesh->normal_corners[triangle].at[corner]];
        assert_point(direction, tangent[0], tangent[1], tangent[2]);
        assert_near(tangent[3], sign, 0);
    }
}

static void tangents_are_made_where_needed_and_split_at_mirrors(void **state) {
    Scene scene = must_load(*state, model(MATERIAL("'occlusionTexture':{'index':0}")));
    assert_null(scene.meshes.items->tangents);
    scene = must_load(*state, model(MATERIAL("'extensions':{'KHR_materials_anisotropy':{"
                                             "'anisotropyStrength':1}}")));
    assert_tangent(scene.meshes.items, 1, vec3(1, 0, 0), 1);
    scene =
        must_load(*state, model(MESH(MAPPED("7")) "," TEXTURES
                                                  ",'materials':[{'normalTexture':{'index':0}}]"));
    assert_tangent(scene.meshes.items, 0, vec3(1, 0, 0), 1);
    assert_tangent(scene.meshes.items, 1, vec3(0, 1, 0), -1);
}

static void every_layer_reaches_the_material(void **state) {
    Scene scene = must_load(
        *state,
        model(MATERIAL(
            "'alphaMode':'MASK','alphaCutoff':0.25,'emissiveFactor':[1,0.5,0],"
            "'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.5],'metallicFactor':0.5,"
            "'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':0}},'extensions':{"
            "'KHR_materials_emissive_strength':{'emissiveStrength':4},"
            "'KHR_materials_ior':{'ior':2},"
            "'KHR_materials_specular':{'specularColorFactor':[2,1,0],'specularTexture':{'index':0}}"
            ","
            "'KHR_materials_transmission':{'transmissionFactor':0.75},"
            "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':2,"
            "'attenuationColor':[1,0.5,0.25]},"
            "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.5,"
            "'clearcoatNormalTexture':{'index':0,'scale':3}},"
            "'KHR_materials_sheen':{'sheenColorFactor':[0,1,0],'sheenRoughnessFactor':0.25},"
            "'KHR_materials_iridescence':{'iridescenceFactor':1,'iridescenceThicknessMaximum':900}"
            "}")));
    const Material *material = material_of(&scene, 0);
    const MetallicRoughness *pbr = &material->pbr;
    assert_color(material->color, 0.1, 0.2, 0.3);
    assert_color(material->emission, 4, 2, 0);
    assert_color(material->specular_color, 2, 1, 0);
    assert_color(pbr->absorption, 0, log(2) / 2, log(4) / 2);
    assert_color(pbr->sheen_color, 0, 1, 0);
    assert_true(material->alpha_mode == ALPHA_MASK && material->single_sided && pbr->volume);
    assert_true(material->opacity == 0.5F && material->alpha_cutoff == 0.25F && material->ior == 2);
    assert_true(pbr->metallic == 0.5F && pbr->transmission == 0.75F && pbr->clearcoat == 1);
    assert_true(pbr->clearcoat_roughness == 0.5F && pbr->clearcoat_normal_strength == 3);
    assert_true(pbr->sheen_roughness == 0.25F && pbr->film_thickness[1] == 900);
    assert_int_equal(material_texture(material, TEXTURE_METALLIC)->channel, CHANNEL_BLUE);
    assert_int_equal(material_texture(material, TEXTURE_ROUGHNESS)->channel, CHANNEL_GREEN);
    assert_int_equal(material_texture(material, TEXTURE_SPECULAR)->channel, CHANNEL_ALPHA);
    assert_int_equal(scene.images.count, 1);
}

static void specular_glossiness_wins_over_its_fallback(void **state) {
    Scene scene =
        must_load(*state, model(MATERIAL("'pbrMetallicRoughness':{'baseColorTexture':{'index':1}},"
                                         "'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
                                         "'specularFactor':[0.5,0,0],'glossinessFactor':0.75}}")));
    const Material *material = material_of(&scene, 0);
    assert_color(material->specular_color, 0.5, 0, 0);
    assert_true(material->ior == 0 && material->pbr.metallic == 0);
    assert_true(material->pbr.glossiness && material->pbr.roughness == 0.75F);
}

static void an_image_that_cannot_show_is_not_missed(void **state) {
    Job *job = *state;
    Scene scene = must_load(
        job, model(MATERIAL("'emissiveTexture':{'index':1},'extensions':{"
                            "'KHR_materials_volume':{'thicknessTexture':{'index':1}},"
                            "'KHR_materials_clearcoat':{'clearcoatNormalTexture':{'index':1}}}")));
    assert_int_equal(scene.images.count + job->warning_count, 0);
    assert_null(scene.meshes.items->uvs);
    must_refuse(job, model(MATERIAL("'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}")));
    assert_problem(job, FAULT_MISSING_FILE, 0, "'gone' is missing");
}

static void any_two_sets_of_uvs_may_be_used(void **state) {
    Scene scene =
        must_load(*state, model(MESH("'material':0,'indices':3,"
                                     "'attributes':{'POSITION':0,'TEXCOORD_1':2,'TEXCOORD_3':"
                                     "7}") "," TEXTURES ",'materials':[{'normalTexture':{'"
                                           "index':0,'texCoord':3},"
                                           "'occlusionTexture':{'index':0,'texCoord':1}}]"));
    const Mesh *mesh = scene.meshes.items;
    assert_int_equal(material_texture(material_of(&scene, 0), TEXTURE_OCCLUSION)->uv_set, 1);
    assert_true(mesh->uvs[3].u == 1 && mesh->uvs[3].v == 0);
    assert_true(mesh->second_uvs[3].u == 0 && mesh->second_uvs[3].v == 1);
}

static void lights_shine_down_their_nodes_z_axis(void **state) {
    Scene scene = must_load(
        *state,
        model(MESH(PLAIN) ",'extensions':{'KHR_lights_punctual':{'lights':["
                          "{'type':'directional','intensity':2},"
                          "{'type':'spot','range':5,'spot':{'outerConeAngle':1}}]}},"
                          "'nodes':[{'mesh':0,'extensions':{'KHR_lights_punctual':{'light':0}}},"
                          "{'translation':[1,2,3],'rotation':[-1,0,0,1],'scale':[7,7,7],"
                          "'extensions':{'KHR_lights_punctual':{'light':1}}}]"));
    const Light *sun = &scene.lights.items[0], *spot = &scene.lights.items[1];
    assert_color(sun->diffuse, 2 / M_PI, 2 / M_PI, 2 / M_PI);
    assert_point(sun->place, 0, 0, 1);
    assert_point(spot->place, 1, 2, 3);
    assert_point(spot->axis, 0, -1, 0);
    assert_point(vec3(spot->fade, spot->range, spot->cos_outer), 1, 5, cos(1));
}

static void compressed_squares_come_back(void **state) {
    static const char *const SEEDS[] = {"draco", "meshopt"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        Scene scene =
            must_load(*state, UPLOAD((SourceFile){"", ROLE_FILE, fuzz_seed("gltf", SEEDS[i])}));
        assert_int_equal(scene.meshes.items->triangle_count, 2);
        for (size_t t = 0; t < 2; t++) {
            Vec3 first = corner_of(&scene, 0, t, 0);
            assert_point(vec3_cross(vec3_sub(corner_of(&scene, 0, t, 1), first),
                                    vec3_sub(corner_of(&scene, 0, t, 2), first)),
                         0, 0, 1);
        }
    }
}

static void errors_name_their_json_path(void **state) {
    static const char *const CASES[][3] = {
        {"", MESH("'attributes':{'POSITION':8}"),
         "meshes[0].primitives[0].attributes.POSITION refers to accessors[8]"},
        {"", MESH("'attributes':{'POSITION':2}"), "POSITION needs a VEC3"},
        {"", MESH("'indices':-1,'attributes':{'POSITION':0}"), "indices must be a whole number"},
        {"", MESH(PLAIN ",'material':0"), "material refers to materials[0]"},
        {"{'bufferView':1,'count':5,'type':'VEC3','componentType':5122}",
         MESH("'attributes':{'POSITION':8}"), "accessors[8] ends at byte 38, past the 32 bytes"},
        {"{'bufferView':1,'count':1,'type':'VEC3','componentType':5126}",
         MESH("'attributes':{'POSITION':8}"), "accessors[8] has elements of 12 bytes"},
        {"{'count':3,'type':'VEC3','componentType':5126}",
         MESH("'indices':3,'attributes':{'POSITION':8}"), "primitives[0] has the index 3"},
        {"{'count':3,'type':'VEC3','componentType':5126}",
         MESH("'attributes':{'POSITION':0,'NORMAL':8}"), "NORMAL has 3 elements"},
        {"{'count':1,'type':'VEC3','componentType':5126,'sparse':{'count':1,'values':{'bufferView':"
         "0},'indices':{'bufferView':0,'byteOffset':130,'componentType':5123}}}",
         MESH("'attributes':{'POSITION':8}"), "accessors[8].sparse.indices holds the index 1"},
        {"", "'nodes':[{'children':[1]},{'children':[0]}]", "nodes[0] is its own ancestor"},
        {"", "'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1].children[0] refers"},
        {"", "'nodes':[{'scale':[1,1]}]", "nodes[0].scale must have 3 numbers"},
        {"", "'nodes':[{'scale':[1,1e999,1]}]", "nodes[0].scale[1] must be within"},
        {"", "'nodes':[7]", "nodes[0] must be an object"},
        {"", SKINNED ",'skins':[{'joints':[0]}],'nodes':[{'mesh':0,'skin':0}]",
         "accessors[5] holds the joint 1, but the skin has 1"},
        {"", MESH(PLAIN ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':1}}"),
         "KHR_draco_mesh_compression holds damaged data"},
        {"", MESH("'mode':1," PLAIN), "nothing to draw: meshes[0].primitives[0] is made of lines"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, model_with(CASES[i][0], CASES[i][1]));
        assert_problem(*state, FAULT_CONTENT, 0, CASES[i][2]);
    }
    must_refuse(*state, model("\n\n'nodes':[NaN]"));
    assert_problem(*state, FAULT_CONTENT, 3, "malformed or cut off near 'NaN]}'");
    must_refuse(*state, &(FileSource){model(MESH(PLAIN))->files, 1, NULL});
    assert_problem(*state, FAULT_MISSING_FILE, 0, "'a.bin' (buffers[0].uri) is missing");
}

static void a_required_image_extension_can_be_skipped(void **state) {
    const FileSource *basis = model(MESH(
        MAPPED("2")) ",'extensionsRequired':['KHR_texture_basisu'],'images':[{'uri':'a.ktx2'}],"
                     "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                     "'materials':[{'normalTexture':{'index':0}}]");
    must_refuse(*state, basis);
    assert_problem(*state, FAULT_UNSUPPORTED, 0, "KHR_texture_basisu");
    must_load_with(*state, basis, (Options){.missing = MISSING_SKIP});
    assert_warning(*state, 0, "textures[0] has no image that raypost reads");
    must_refuse(*state, model(MESH(PLAIN) ",'extensionsRequired':['ACME_magic']"));
    assert_problem(*state, FAULT_UNSUPPORTED, 0, "extensionsRequired[0] is ACME_magic");
}

/* An accessor without a view has any number of zeros, for no bytes. */
static void a_small_file_cannot_ask_for_a_huge_job(void **state) {
    static const char *const CASES[] = {
        MESH("'attributes':{'POSITION':8}"), MESH("'mode':0,'attributes':{'POSITION':8}"),
        MESH("'indices':3,'attributes':{'POSITION':8}"),
        MESH(PLAIN) ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{"
                    "'SCALE':8}}}}]"};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state,
                    model_with("{'count':4e9,'type':'VEC3','componentType':5126}", CASES[i]));
        assert_limit(*state, LIMIT_PRIMITIVES, 0);
    }
}

static void base64_gives_back_what_was_encoded(void **state) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t seed = 1;
    for (size_t size = 0; size < 60; size++) {
        uint8_t bytes[64] = {0};
        char text[200];
        size_t length = 0;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)random_next(&seed);
        for (size_t bit = 0; bit < 8 * size; bit += 6) {
            text[length++] =
                DIGITS[(bytes[bit / 8] << 8 | bytes[bit / 8 + 1]) >> (10 - bit % 8) & 63];
            if (size % 5 == 0 && random_next(&seed) % 4 == 0)
                text[length++] = '\n';
        }
        for (size_t i = size; size % 2 && i % 3; i++)
            text[length++] = '=';
        Bytes decoded;
        assert_true(base64_decode(*state, (Bytes){text, length}, &decoded));
        assert_true(decoded.data && bytes_equal(decoded, (Bytes){(const char *)bytes, size}));
        text[length ? random_next(&seed) % length : length++] = '*';
        assert_true(base64_decode(*state, (Bytes){text, length}, &decoded) && !decoded.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(strips_and_fans_keep_their_winding),
        JOB_TEST(accessors_may_be_quantized_interleaved_and_sparse),
        JOB_TEST(primitives_merge_and_take_only_their_own_vertices),
        JOB_TEST(nodes_of_the_default_scene_share_their_mesh),
        JOB_TEST(gpu_instances_move_before_their_node),
        JOB_TEST(a_nodes_morph_weights_override_the_meshs),
        JOB_TEST(a_skin_follows_its_joints_and_not_its_node),
        JOB_TEST(tangents_are_made_where_needed_and_split_at_mirrors),
        JOB_TEST(every_layer_reaches_the_material),
        JOB_TEST(specular_glossiness_wins_over_its_fallback),
        JOB_TEST(an_image_that_cannot_show_is_not_missed),
        JOB_TEST(any_two_sets_of_uvs_may_be_used),
        JOB_TEST(lights_shine_down_their_nodes_z_axis),
        JOB_TEST(compressed_squares_come_back),
        JOB_TEST(errors_name_their_json_path),
        JOB_TEST(a_required_image_extension_can_be_skipped),
        JOB_TEST(a_small_file_cannot_ask_for_a_huge_job),
        JOB_TEST(base64_gives_back_what_was_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
