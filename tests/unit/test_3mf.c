/* 3MF, and the XML under it. */
#include "meshes.h"
#include "sweeps.h"

#include "image/srgb.h"
#include "input/text/xml.h"

#define VERTICES                                                                                   \
    "<vertices><vertex x=\"0\" y=\"0\" z=\"0\"/><vertex x='4' y='0' z='0'/>\n"                     \
    "<vertex z=\"0\" x=\"0\" y=\"4\" /></vertices>\n"
#define TRIANGLE(more) "<triangle v1=\"0\" v2=\"1\" v3=\"2\" " more "/>"
#define OBJECT(attributes, triangles)                                                              \
    "<object " attributes "><mesh>" VERTICES "<triangles>" triangles "</triangles></mesh></"       \
    "object>"
#define GROUP(id, components) "<object id='" id "'><components>" components "</components></object>"
#define MODEL(resources, build)                                                                    \
    "<model unit='inch'><resources>" resources "</resources><build>" build "</build></model>"
#define ITEM "<item objectid='1'/>"
#define ROOT(text) TEXT("3D/3dmodel.model", text)
#define PACKAGE(...)                                                                               \
    UPLOAD((SourceFile){"a.3mf", ROLE_FILE, packed(PACK_ZIP, UPLOAD(__VA_ARGS__), NULL)})

/* Whether the material has these sRGB levels, in either look. */
static bool is_colored(const Material *material, float red, float green, float blue) {
    Color color = material->color;
    if (material->model != REFLECTION_PHONG)
        color = (Color){srgb_encode(color.r), srgb_encode(color.g), srgb_encode(color.b)};
    return fabsf(color.r - red) + fabsf(color.g - green) + fabsf(color.b - blue) < 0.01F;
}

// clang-format off
#define ASSEMBLY                                                                                   \
    ROOT(MODEL(GROUP("1", "<component p:path='/3D/Objects/a.model' objectid='1' "                  \
                          "transform='0 1 0 -1 0 0 0 0 1 5 0 0'/>"                                 \
                          "<component p:path='/3D/Objects/a.model' objectid='2'/>"                 \
                          "<component p:path='/3D/Objects/a.model' objectid='1'/>"),               \
               "<item objectid='1' transform='2 0 0 0 2 0 0 0 2 0 0 7'/>")),                       \
    TEXT("3D/Objects/a.model", MODEL(OBJECT("id='1'", TRIANGLE("") TRIANGLE("paint_color='1C'"))   \
                                     OBJECT("id='2' type='other'", TRIANGLE("")), ITEM)),          \
    TEXT("Metadata/model_settings.config",                                                         \
         "<config><object id='1'><metadata key='extruder' value='2'/><part id='1'/>"               \
         "<part id='2' subtype='modifier_part'/>"                                                  \
         "<part id='1'><metadata key='extruder' value='3'/></part></object></config>"),            \
    TEXT("Metadata/project_settings.config",                                                       \
         "{\"default_filament_colour\": [\"#123456\"],\n"                                          \
         "\"filament_colour\": [\"#000000\", \"#FF0000\", \"#00ff00\", \"#0000FFFF\"]}")

#define PROPERTIES                                                                                 \
    ROOT(MODEL("<basematerials id='2'><base displaycolor='#FF0000'/>"                              \
               "<base displaycolor='#0000FF80'/></basematerials>"                                  \
               "<m:colorgroup id='3'><m:color color='#112233'/><m:color color='#445566'/>"         \
               "</m:colorgroup><m:texture2d id='4' path='/3D/a.png' tilestyleu='mirror'/>"         \
               "<m:texture2dgroup id='5' texid='4'><m:tex2coord u='.25' v='1'/></m:texture2dgroup>"\
               "<m:compositematerials id='6' matid='2' matindices='1 0'>"                          \
               "<m:composite values='1 3'/></m:compositematerials>"                                \
               "<m:multiproperties id='7' pids='2 5'><m:multi pindices='0'/></m:multiproperties>"  \
               OBJECT("id='1' pid='2' pindex='0'",                                                 \
                      TRIANGLE("") TRIANGLE("p1='1'") TRIANGLE("pid='3' p1='0' p2='1' p3='0'")     \
                      TRIANGLE("pid='5' p1='0'") TRIANGLE("pid='6' p1='0'")                        \
                      TRIANGLE("pid='7' p1='0'")), ITEM)),                                         \
    ((SourceFile){"3D/a.png", ROLE_FILE, plain_png(200, 0)})
// clang-format on

static void a_slicers_project_is_assembled(void **state) {
    Scene scene = must_load(*state, PACKAGE(ASSEMBLY));
    assert_int_equal(((Job *)*state)->warning_count, 0);
    assert_int_equal(scene.shapes.count, 2);
    assert_near(scene.model.unit, 0.0254, 0);
    Vec3 corner = affine_point(&scene.shapes.items[0].to_world, vec3(4, 0, 0));
    assert_near(vec3_length(vec3_sub(corner, vec3(10, 8, 7))), 0, 0);
    assert_true(is_colored(face_material(&scene, 0, 0), 1, 0, 0));
    assert_true(is_colored(face_material(&scene, 1, 0), 0, 1, 0));
    assert_true(is_colored(face_material(&scene, 1, 1), 0, 0, 1));
}

static void paint_splits_a_triangle(void **state) {
    Scene scene = must_load(
        *state,
        PACKAGE(ROOT(MODEL(OBJECT("id='1'", TRIANGLE("slic3rpe:mmu_segmentation='80003'")
                                                TRIANGLE("") TRIANGLE("")),
                           ITEM)),
                TEXT("Metadata/Slic3r_PE.config", "; extruder_colour = \"\";#00FF00\n"
                                                  "; filament_colour = #FF0000;#FF0000\n"),
                TEXT("Metadata/Slic3r_PE_model.config",
                     "<config><object id='1'><volume firstid='0' lastid='0'/>"
                     "<volume firstid='1' lastid='2'>"
                     "<metadata key='volume_type' value='NegativeVolume'/></volume></object>"
                     "</config>")));
    const Mesh *mesh = scene.meshes.items;
    assert_warning(*state, 0, "negative parts");
    assert_int_equal(mesh->triangle_count, 4);
    for (uint32_t t = 0; t < 4; t++) {
        bool at_first_corner = vec3_length(mesh_corner(mesh, t, 0)) == 0;
        assert_near(mesh_area_vector(mesh, t).z, 2, 0);
        assert_true(is_colored(face_material(&scene, 0, t), !at_first_corner, at_first_corner, 0));
    }
}

static uint32_t texel_of(const Scene *scene, size_t triangle) {
    const Texture *texture = material_texture(face_material(scene, 0, triangle), TEXTURE_COLOR);
    assert_int_equal(texture->wrap[0], WRAP_MIRROR);
    assert_int_equal(face_material(scene, 0, triangle)->alpha_mode, ALPHA_OPAQUE);
    return scene->images.items[texture->image].image.texels[0] & 0xffffff;
}

static void triangles_take_their_properties(void **state) {
    Scene scene = must_load(*state, PACKAGE(PROPERTIES));
    const Mesh *mesh = scene.meshes.items;
    assert_true(is_colored(face_material(&scene, 0, 0), 1, 0, 0));
    assert_near(face_material(&scene, 0, 1)->opacity, 0.5, 0.01);
    assert_int_equal(mesh->color_corners[1].at[0], NO_INDEX);
    assert_int_equal(mesh->colors[mesh->color_corners[2].at[1]], 0xff665544);
    assert_near(mesh->uvs[mesh->uv_corners[3].at[2]].u, 0.25, 0);
    assert_int_equal(texel_of(&scene, 3), 0xc8c8c8);
    assert_true(is_colored(face_material(&scene, 0, 4), 0.75F, 0, 0.25F));
    assert_int_equal(texel_of(&scene, 5), 0x0000ff);
}

static void the_relationships_name_the_root(void **state) {
    must_load(*state,
              PACKAGE(TEXT("_rels/.rels", "<Relationships><Relationship Target='/B.model' Type="
                                          "'http://schemas.microsoft.com/3dmanufacturing/2013/01/"
                                          "3dmodel'/></Relationships>"),
                      ROOT("<"), TEXT("b.model", MODEL(OBJECT("id='1'", TRIANGLE("")), ITEM))));
}

static void errors_name_the_part_and_line(void **state) {
    static const struct {
        const char *text;
        size_t line;
        const char *words;
    } CASES[] = {
        {MODEL(OBJECT("id='1'", "\n<triangle v1=\"0\" v2=\"3\" v3=\"1\"/>"), ITEM), 4, "v2=\"3\""},
        {MODEL(OBJECT("id='1'", "<triangle v1='0' v2='1'/>"), ITEM), 3, "lacks the attribute 'v3'"},
        {MODEL(OBJECT("id='1'", "</vertices>"), ITEM), 3, "mismatched tag"},
        {MODEL(OBJECT("id='2'", ""), ITEM), 3, "no object with the id 1"},
        {MODEL(GROUP("1", "\n<component objectid='1'/>"), ITEM), 2, "contains itself"},
        {MODEL(GROUP("1", "<component p:path='/x' objectid='1'/>"), ITEM), 1, "a part of"},
        {MODEL("", "<item objectid='1' transform='1 0 0'/>"), 1, "twelve numbers"},
        {"<model>\n<resources>", 2, "cut off"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, PACKAGE(ROOT(CASES[i].text)));
        assert_problem(*state, FAULT_CONTENT, CASES[i].line, CASES[i].words);
        assert_string_equal(((Job *)*state)->problem.file, "a.3mf/3D/3dmodel.model");
    }
    must_load(*state, PACKAGE(ROOT(MODEL(OBJECT("id='1'", TRIANGLE("pid='9' p1='0'")), ITEM))));
    assert_warning(*state, 3, "names no property");
}

static void doubling_components_are_refused_at_once(void **state) {
    Writing text = {0};
    write_text(*state, &text, "<model><resources>" OBJECT("id='60'", TRIANGLE("")));
    for (int id = 59; id; id--)
        write_text(*state, &text,
                   GROUP("%d", "<component objectid='%d'/><component objectid='%d'/>"), id, id + 1,
                   id + 1);
    write_text(*state, &text, "</resources><build>" ITEM "</build></model>");
    must_refuse(*state, PACKAGE((SourceFile){"3D/3dmodel.model", ROLE_FILE, written(&text)}));
    assert_limit(*state, LIMIT_PRIMITIVES, 0);
}

typedef struct {
    size_t count, sum, line_sum;
} Totals;

static bool add_up(void *context, const XmlElement *element) {
    Totals *totals = context;
    uint32_t value;
    assert_true(xml_index(element, "n", &value));
    *totals = (Totals){totals->count + 1, totals->sum + value,
                       totals->line_sum + xml_place(element).line};
    return true;
}

/* The shortcut for plain elements and expat take turns here, in every order. */
static void plain_elements_are_read_as_any_others(void **state) {
    static const XmlRule RULES[] = {{XML_DOCUMENT, "r", .id = 1}, {1, "e", 2, .open = add_up}, {0}};
    static const char *const SEEN[] = {"<e n=\"7\"/>",
                                       "<e  a=\"\" p:n=\"7\" />",
                                       "<e n='7'/>",
                                       "<e n=\"&#55;\"/>",
                                       "<p:e n=\"7\"></p:e>",
                                       "<e a=\">\" n=\"7\"/>",
                                       "<e a=\"\xc3\xa9\" n = \"7\"/>"};
    static const char *const UNSEEN[] = {"\n",
                                         "\r\n",
                                         "text > ",
                                         "<f n=\"1\"/>",
                                         "<f><e n=\"1\"/></f>",
                                         "<!-- <f> <e n=\"1\"/> -->",
                                         "<![CDATA[<f><e n=\"1\"/>]]>",
                                         "<?pi <f><e n=\"1\"/> ?>"};
    uint64_t seed = 3;
    Writing text = {0};
    Totals expected = {0}, found = {0};
    write_text(*state, &text, "<r>");
    for (size_t line = 1; expected.count < 3000;) {
        const char *other = UNSEEN[random_next(&seed) % COUNT_OF(UNSEEN)];
        bool seen = random_next(&seed) % 2;
        write_text(*state, &text, "%s", seen ? SEEN[random_next(&seed) % COUNT_OF(SEEN)] : other);
        if (seen)
            expected = (Totals){expected.count + 1, expected.sum + 7, expected.line_sum + line};
        line += !seen && strchr(other, '\n');
    }
    write_text(*state, &text, "</r>");
    assert_true(xml_read(*state, "a.xml", written(&text), RULES, &found));
    assert_memory_equal(&found, &expected, sizeof found);
}

static void fails_cleanly_at_every_point(void **state) {
    sweep_upload(*state, PACKAGE(ASSEMBLY));
    sweep_upload(*state, PACKAGE(PROPERTIES));
    SourceFile parts[] = {PROPERTIES}, package = *PACKAGE(PROPERTIES)->files;
    sweep_cuts(*state, &(FileSource){.files = &package, .count = 1}, &package);
    while (parts->content.size--) {
        must_refuse(*state, PACKAGE(parts[0], parts[1]));
        assert_int_equal(((Job *)*state)->problem.fault, FAULT_CONTENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_slicers_project_is_assembled),
        JOB_TEST(paint_splits_a_triangle),
        JOB_TEST(triangles_take_their_properties),
        JOB_TEST(the_relationships_name_the_root),
        JOB_TEST(errors_name_the_part_and_line),
        JOB_TEST(doubling_components_are_refused_at_once),
        JOB_TEST(plain_elements_are_read_as_any_others),
        JOB_TEST(fails_cleanly_at_every_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
