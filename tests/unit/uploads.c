#include "uploads.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <png.h>

static void check_color(Color color) {
    assert_true(color.r >= 0 && color.g >= 0 && color.b >= 0);
    assert_true(isfinite(color.r + color.g + color.b));
}

static void check_physical(const Material *material) {
    const MetallicRoughness *pbr = &material->pbr;
    const float shares[] = {pbr->metallic,     pbr->roughness, pbr->specular,
                            pbr->transmission, pbr->clearcoat, pbr->clearcoat_roughness,
                            pbr->anisotropy};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        assert_true(shares[i] >= 0 && shares[i] <= 1);
    check_color(pbr->sheen_color);
}

static void check_phong(const Material *material) {
    check_color(material->phong.ambient);
    check_color(material->phong.transmission);
    assert_true(material->phong.exponent >= 0 && isfinite(material->phong.exponent));
    assert_true(material->ior > 0);
}

void check_material(const Scene *scene, const Material *material) {
    check_color(material->color);
    check_color(material->specular_color);
    check_color(material->emission);
    (material->model == REFLECTION_PHONG ? check_phong : check_physical)(material);
    assert_true(material->opacity >= 0 && material->opacity <= 1);
    for (int slot = 0; slot < TEXTURE_SLOTS; slot++)
        assert_true(!material_texture(material, slot) ||
                    material->textures[slot].image < scene->images.count);
}

static void check_shape(const Scene *scene, const Shape *shape) {
    Affine inverse = affine_inverse(&shape->to_world);
    for (int row = 0; row < 3; row++)
        assert_true(vec3_length(shape->to_world.rows[row]) < 1e16 &&
                    vec3_length(inverse.rows[row]) < 1e16);
    assert_true(shape->material < scene->materials.count);
    assert_true(shape->kind != SHAPE_MESH || shape->mesh < scene->meshes.count);
    assert_true(shape->kind != SHAPE_TRIANGLE || shape->triangle < scene->triangles.count);
}

static void check_scene(const Scene *scene) {
    for (size_t i = 0; i < scene->shapes.count; i++)
        check_shape(scene, &scene->shapes.items[i]);
    for (size_t i = 0; i < scene->materials.count; i++)
        check_material(scene, &scene->materials.items[i]);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        for (size_t face = 0; mesh->materials && face < mesh->triangle_count; face++)
            assert_true(mesh->materials[face] == NO_INDEX ||
                        mesh->materials[face] < scene->materials.count);
    }
}

bool try_load(Job *job, const FileSource *source, Options options, Scene *scene) {
    bool loaded = scene_load(job, source, &options, scene, NULL);
    assert_int_equal(loaded, !job->failed);
    if (loaded)
        check_scene(scene);
    return loaded;
}

Scene must_load_with(Job *job, const FileSource *source, Options options) {
    Scene scene;
    job_restart(job);
    if (!try_load(job, source, options, &scene))
        fail_msg("%s:%zu: %s", job->problem.file, job->problem.line, job->problem.detail);
    return scene;
}

Scene must_load(Job *job, const FileSource *source) {
    return must_load_with(job, source, (Options){0});
}

void must_refuse(Job *job, const FileSource *source) {
    Scene scene;
    job_restart(job);
    if (try_load(job, source, (Options){0}, &scene))
        fail_msg("it loaded: %.*s", (int)source->files->content.size, source->files->content.data);
}

const Material *material_of(const Scene *scene, size_t shape) {
    return &scene->materials.items[scene->shapes.items[shape].material];
}

const Material *face_material(const Scene *scene, size_t shape, size_t triangle) {
    const uint32_t *faces = scene->meshes.items[scene->shapes.items[shape].mesh].materials;
    return faces && faces[triangle] != NO_INDEX ? &scene->materials.items[faces[triangle]]
                                                : material_of(scene, shape);
}

void check_warning(const Job *job, size_t warning_line, const char *words, const char *file,
                   int line) {
    const Warning *warning = job->warnings;
    if (job->warning_count == 1 && warning->place.line == warning_line &&
        strstr(warning->text, words))
        return;
    print_error("expected one warning, at line %zu with \"%s\"\n", warning_line, words);
    for (; warning < job->warnings + job_warnings_kept(job); warning++)
        print_error("got line %zu: %s\n", warning->place.line, warning->text);
    _fail(file, line);
}

static void pack_file(struct archive *archive, const SourceFile *file) {
    char last = file->name[strlen(file->name) - 1];
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_filetype(entry, last == '/' ? AE_IFDIR : last == '@' ? AE_IFLNK : AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)file->content.size);
    if (last == '@')
        archive_entry_set_symlink(entry, "elsewhere");
    assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
    if (file->content.size)
        archive_write_data(archive, file->content.data, file->content.size);
    archive_entry_free(entry);
}

Bytes packed(Packing packing, const FileSource *source, const char *zip_charset) {
    static char buffer[1 << 16];
    size_t size;
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    struct archive *archive = archive_write_new();
    if (packing == PACK_ZIP)
        archive_write_set_format_zip(archive);
    else
        archive_write_set_format_pax_restricted(archive);
    if (packing == PACK_TAR_GZ)
        archive_write_add_filter_gzip(archive);
    if (zip_charset)
        archive_write_set_format_option(archive, "zip", "hdrcharset", zip_charset);
    archive_write_set_bytes_in_last_block(archive, 1);
    assert_int_equal(archive_write_open_memory(archive, buffer, sizeof buffer, &size), ARCHIVE_OK);
    for (size_t i = 0; i < source->count; i++)
        pack_file(archive, &source->files[i]);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    assert_non_null(setlocale(LC_CTYPE, "C")); /* the reader must not rely on the caller's */
    return (Bytes){buffer, size};
}

Bytes png_with_alphas(uint8_t level, const uint8_t alphas[4]) {
    static char buffer[256];
    uint8_t pixels[16];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 == 3 ? alphas[i / 4] : level;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = sizeof buffer;
    assert_true(png_image_write_to_memory(&image, buffer, &size, 0, pixels, 0, NULL));
    return (Bytes){buffer, size};
}

Bytes plain_png(uint8_t level, uint8_t alpha) {
    return png_with_alphas(level, (uint8_t[]){alpha, alpha, alpha, alpha});
}
