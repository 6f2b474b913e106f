/* From MTL to the metallic-roughness material. */
#include "uploads.h"

#include <stdio.h>

#include "input/mtl/common.h"
#include "input/mtl/physical.h"

#define BLENDER "# Blender 4.2.0 MTL File: 'None'\n# www.blender.org\n\n"

typedef struct {
    const char *header;
    bool literal;
    ColorSpace colors;
} Source;

static Material convert(Job *job, Source source, const char *lines) {
    static uint32_t texel = 0xff808080;
    static NamedImage image = {"a.png", {.width = 1, .height = 1, .texels = &texel}};
    static char text[512];
    snprintf(text, sizeof text, "%snewmtl m\n%s\n", source.header ? source.header : "", lines);
    Library *library = mtl_read(job, "a.mtl", bytes_of(text), &(NameTable){0});
    assert_non_null(library);
    library->literal = source.literal;

    const Definition *definition = library->definitions.items;
    Scene scene = {.images = {&image, 1, 1}};
    Material material = {0};
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        const MapLine *line = mtl_physical_map(definition, slot);
        Texture texture = line ? line->texture : (Texture){0};
        texture.image = 0;
        assert_true(!line || material_set_texture(job, &material, slot, texture));
    }
    mtl_apply_common(&scene, definition, &material);
    mtl_apply_physical(definition, source.colors, &material);
    assert_int_equal(material.model, REFLECTION_METALLIC_ROUGHNESS);
    check_material(&scene, &material);
    return material;
}

static Material exported(Job *job, const char *lines) {
    return convert(job, (Source){0}, lines);
}

static Material blenders(Job *job, const char *lines) {
    return convert(job, (Source){.header = BLENDER}, lines);
}

static Material literal(Job *job, const char *lines) {
    return convert(job, (Source){.literal = true}, lines);
}

static float reflectance(Material material) {
    return 0.04F * material.pbr.specular * material.specular_color.r;
}

static void colours_are_srgb_unless_blender_wrote_them(void **state) {
    const double decoded = 0.21404114;
    assert_near(exported(*state, "Kd .5").color.r, decoded, 1e-6);
    assert_near(exported(*state, "Ke .5").emission.r, decoded, 1e-6);
    assert_color(exported(*state, "Ke 17 12 .5").emission, 17, 12, 0.5);
    assert_near(blenders(*state, "Kd .5").color.r, 0.5, 0);
    assert_near(literal(*state, "Kd .5").color.r, 0.5, 0);
    assert_near(exported(*state, "Kd .5\n# Blender").color.r, decoded, 1e-6);
    assert_near(convert(*state, (Source){.colors = COLORS_LINEAR}, "Kd .5").color.r, 0.5, 0);
    assert_near(convert(*state, (Source){BLENDER, false, COLORS_SRGB}, "Kd .5").color.r, decoded,
                1e-6);
    assert_near(convert(*state, (Source){NULL, true, COLORS_SRGB}, "Kd .5").color.r, 0.5, 0);
}

static void pbr_keys_are_themselves_and_win(void **state) {
    Material m = exported(*state, "Ns 900\nKs 1\nillum 3\nPr .3\nPm .6\nPs .2\nPc .7\nPcr .1\n"
                                  "aniso .4\nanisor .25");
    assert_true(m.pbr.roughness == 0.3F && m.pbr.metallic == 0.6F && m.pbr.clearcoat == 0.7F);
    assert_true(m.pbr.clearcoat_roughness == 0.1F && m.pbr.anisotropy == 0.4F);
    assert_color(m.pbr.sheen_color, 0.2, 0.2, 0.2);
    assert_near(m.pbr.anisotropy_rotation, M_PI / 2, 1e-6);
    assert_near(reflectance(exported(*state, "Pr .3")), 0.04, 1e-6);

    m = exported(*state, "map_Ns a.png\nPr .5\nmap_Pr -imfchan g a.png\nPm 0\nmap_Pm a.png");
    assert_true(m.pbr.roughness == 0.5F && m.pbr.metallic == 1 && !m.pbr.glossiness);
    assert_int_equal(material_texture(&m, TEXTURE_ROUGHNESS)->channel, CHANNEL_GREEN);
    assert_int_equal(((Job *)*state)->warning_count, 0);
}

static void blenders_export_is_undone(void **state) {
    Material m = blenders(*state, "Ns 562.5\nKa 1 1 1\nKs .5 .5 .5\nNi 1.45\nillum 2");
    assert_true(m.pbr.roughness == 0.25F && m.pbr.metallic == 0 && m.ior == 1.5F);
    assert_near(reflectance(m), 0.04, 1e-6);
    m = blenders(*state, "Ns 250\nKa .6 .6 .6\nKs .5 .5 .5\nd .5\nillum 6");
    assert_true(m.pbr.transmission == 0 && m.pbr.clearcoat == 0 && m.alpha_mode == ALPHA_BLEND);
    assert_near(m.pbr.metallic, 0.6, 1e-6);
    m = blenders(*state, "Ns 250\nKe 0 0 0\nmap_Ns a.png\nmap_refl a.png\nmap_Ke a.png");
    assert_true(m.pbr.roughness == 1 && m.pbr.metallic == 1 && m.emission.r == 1);
    assert_true(material_texture(&m, TEXTURE_ROUGHNESS) && material_texture(&m, TEXTURE_METALLIC));
    m = blenders(*state, "Kd 1 0 0\nNi 1.33\nillum 2\nPr .1\nTf 1 1 1");
    assert_true(m.pbr.transmission == 1 && m.pbr.volume && m.ior == 1.33F && m.color.g == 0);

    assert_true(blenders(*state, "illum 1").pbr.roughness ==
                exported(*state, "illum 1").pbr.roughness);
    assert_false(exported(*state, "map_refl a.png").textured);
    assert_warning(*state, 2, "'map_refl' is skipped");
}

static void a_highlight_becomes_a_lobe(void **state) {
    Material m = exported(*state, "Kd .5\nKs .5\nNs 198");
    assert_near(m.pbr.roughness * m.pbr.roughness, 0.1, 1e-6);
    assert_near(reflectance(m), 4 * 0.01 * 0.5, 1e-6);
    assert_near(reflectance(exported(*state, "Ks 1\nNs 2")), 0.08, 1e-6);
    Material mapped = exported(*state, "Ks .5\nNs 198\nmap_Ns a.png");
    assert_true(material_texture(&mapped, TEXTURE_EXPONENT) &&
                !material_texture(&mapped, TEXTURE_ROUGHNESS));
    assert_near(mapped.pbr.roughness, m.pbr.roughness, 1e-6);

    static const char *const MATTE[] = {"Ks 0\nNs 50", "Ks 1\nNs 0", "Ks 1",
                                        "Ks 1\nNs 50\nillum 1"};
    for (size_t i = 0; i < COUNT_OF(MATTE); i++) {
        m = exported(*state, MATTE[i]);
        assert_true(m.pbr.specular == 1 && m.pbr.roughness == 0.75F && m.pbr.metallic == 0);
    }
    m = literal(*state, "Kd .5");
    assert_true(m.pbr.specular == 0 && m.pbr.metallic == 0);
}

static void mirrors_stay_mirrors(void **state) {
    Material m = exported(*state, "Kd .01\nKs .9 .8 .7\nNs 10\nillum 5");
    assert_true(m.pbr.metallic == 1 && m.pbr.roughness < 0.1F);
    assert_color(m.color, 0.9, 0.8, 0.7);
    assert_true(literal(*state, "Ks 1").pbr.metallic == 1);
    m = exported(*state, "Kd .9\nKs .3\nNs 10\nillum 3");
    assert_true(m.pbr.metallic == 0 && m.pbr.clearcoat == 1);
    m = literal(*state, "Kd .8\nKs .3\nNs 10");
    assert_true(m.pbr.metallic == 0 && m.pbr.clearcoat == 0);
}

static void tf_and_ni_make_glass_where_they_are_meant(void **state) {
    Material m = literal(*state, "Ks .1\nNs 200\nTf .25 1 1\nNi 1.33");
    assert_true(m.pbr.transmission == 1 && m.pbr.volume && m.ior == 1.33F &&
                m.pbr.roughness < 0.1F);
    assert_color(m.color, 0.25, 1, 1);
    assert_true(exported(*state, "Tf 1\nNi 1.5\nillum 7").pbr.transmission == 1);
    assert_true(literal(*state, "Tf 1\nNi 1.5\nillum 4").pbr.transmission == 1);
    assert_true(exported(*state, "Tf 1\nNi 1.5\nillum 4").pbr.transmission == 0);
    assert_true(exported(*state, "Tf 1\nNi 1.5").pbr.transmission == 0);
    assert_true(literal(*state, "Tf 1").pbr.volume);
}

static void ka_alone_is_the_colour(void **state) {
    Material m = literal(*state, "Ka 1 .5 0\nmap_Ka a.png");
    assert_color(m.color, 1, 0.5, 0);
    assert_non_null(material_texture(&m, TEXTURE_COLOR));
    assert_color(literal(*state, "Ka 1\nKd .1").color, 0.1, 0.1, 0.1);
}

/* `convert` checks each result against the contract. */
static void any_lines_give_a_sound_material(void **state) {
    static const char *const KEYS[] = {"Ka", "Kd",    "Ks",     "Ke",     "Tf",     "Ns",
                                       "Ni", "d",     "illum",  "Pr",     "Pm",     "Ps",
                                       "Pc", "aniso", "anisor", "map_Ns", "map_Ks", "map_Pr"};
    static const char *const VALUES[] = {"-1", "0", "1e-30", ".5", "1", "3", "7", "200", "1e12"};
    uint64_t seed = 4;
    for (int round = 0; round < 2000; round++) {
        char lines[400] = "";
        for (int i = 0; i < 8; i++)
            snprintf(lines + strlen(lines), sizeof lines - strlen(lines), "%s %s\n",
                     KEYS[random_next(&seed) % COUNT_OF(KEYS)],
                     VALUES[random_next(&seed) % COUNT_OF(VALUES)]);
        convert(*state, (Source){round & 1 ? BLENDER : "", round & 2, COLORS_AUTO}, lines);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(colours_are_srgb_unless_blender_wrote_them),
        JOB_TEST(pbr_keys_are_themselves_and_win),
        JOB_TEST(blenders_export_is_undone),
        JOB_TEST(a_highlight_becomes_a_lobe),
        JOB_TEST(mirrors_stay_mirrors),
        JOB_TEST(tf_and_ni_make_glass_where_they_are_meant),
        JOB_TEST(ka_alone_is_the_colour),
        JOB_TEST(any_lines_give_a_sound_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
