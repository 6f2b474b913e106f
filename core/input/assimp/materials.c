/* assimp's materials, in MTL's terms. */
#include "input/assimp/conversion.h"

#include "input/mtl/described.h"
#include "input/text/lexer.h"

/* In order of preference within a slot. */
static const struct {
    enum aiTextureType type;
    TextureSlot slot;
} MAPS[] = {
    {aiTextureType_BASE_COLOR, TEXTURE_COLOR},
    {aiTextureType_DIFFUSE, TEXTURE_COLOR},
    {aiTextureType_SPECULAR, TEXTURE_SPECULAR_COLOR},
    {aiTextureType_EMISSION_COLOR, TEXTURE_EMISSION},
    {aiTextureType_EMISSIVE, TEXTURE_EMISSION},
    {aiTextureType_SHININESS, TEXTURE_EXPONENT},
    {aiTextureType_OPACITY, TEXTURE_OPACITY},
    {aiTextureType_NORMAL_CAMERA, TEXTURE_BUMP},
    {aiTextureType_NORMALS, TEXTURE_BUMP},
    {aiTextureType_HEIGHT, TEXTURE_BUMP},
    {aiTextureType_METALNESS, TEXTURE_METALLIC},
    {aiTextureType_DIFFUSE_ROUGHNESS, TEXTURE_ROUGHNESS},
};

typedef struct {
    Conversion *conversion;
    const struct aiMaterial *source;
    Definition *definition;
} Translation;

/* A key is three arguments, as assimp's AI_MATKEY macros give them. False leaves the values. */
static bool get_floats(const Translation *translation, const char *key, unsigned type,
                       unsigned index, float *values, unsigned count) {
    float given[8] = {0};
    unsigned found = count;
    if (translation->conversion->assimp->aiGetMaterialFloatArray(
            translation->source, key, type, index, given, &found) != aiReturn_SUCCESS ||
        found < count)
        return false;
    for (unsigned i = 0; i < count; i++)
        if (!isfinite(given[i]))
            return false;
    memcpy(values, given, count * sizeof *values);
    return true;
}

static int get_integer(const Translation *translation, const char *key, unsigned type,
                       unsigned index) {
    int value = 0;
    translation->conversion->assimp->aiGetMaterialIntegerArray(translation->source, key, type,
                                                               index, &value, NULL);
    return value;
}

/* It lasts as long as the job, and has no data if it is absent or empty. */
static bool get_text(const Translation *translation, const char *key, unsigned type, unsigned index,
                     Bytes *text) {
    const Conversion *conversion = translation->conversion;
    struct aiString string = {0};
    conversion->assimp->aiGetMaterialString(translation->source, key, type, index, &string);
    *text = (Bytes){NULL, assimp_text(&string).size};
    return !text->size || (text->data = job_string(conversion->import->job, assimp_text(&string)));
}

static void take_color(const Translation *translation, const char *key, unsigned type,
                       unsigned index, MtlColor which, float factor) {
    float rgb[3];
    if (get_floats(translation, key, type, index, rgb, 3))
        definition_set_color(translation->definition, which,
                             color_scale((Color){rgb[0], rgb[1], rgb[2]}, factor));
}

static void take_scalar(const Translation *translation, const char *key, unsigned type,
                        unsigned index, MtlScalar which) {
    float value;
    if (get_floats(translation, key, type, index, &value, 1))
        definition_set_scalar(translation->definition, which, value);
}

/* Exporters disagree on which way transparency runs, and none means a material to be invisible. An
 * opacity of 1 is a default here, so it doesn't rule out cutting by the colour image's alpha. */
static void take_opacity(const Translation *translation) {
    float opacity = 1;
    get_floats(translation, AI_MATKEY_OPACITY, &opacity, 1);
    if (opacity > 0 && opacity < 1)
        definition_set_scalar(translation->definition, MTL_D, opacity);
}

static void take_numbers(const Translation *translation) {
    float strength = 1;
    get_floats(translation, AI_MATKEY_SHININESS_STRENGTH, &strength, 1);
    take_color(translation, AI_MATKEY_COLOR_DIFFUSE, MTL_KD, 1);
    take_color(translation, AI_MATKEY_BASE_COLOR, MTL_KD, 1);
    take_color(translation, AI_MATKEY_COLOR_SPECULAR, MTL_KS, fminf(fmaxf(strength, 0), 1));
    take_color(translation, AI_MATKEY_COLOR_EMISSIVE, MTL_KE, 1);
    take_scalar(translation, AI_MATKEY_SHININESS, MTL_NS);
    take_scalar(translation, AI_MATKEY_METALLIC_FACTOR, MTL_PM);
    if (translation->definition->has_scalar[MTL_PM]) /* or else assimp made it up */
        take_scalar(translation, AI_MATKEY_ROUGHNESS_FACTOR, MTL_PR);
    take_opacity(translation);
}

static Wrap wrap_of(int mode) {
    return mode == aiTextureMapMode_Mirror                                    ? WRAP_MIRROR
           : mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? WRAP_CLAMP
                                                                              : WRAP_REPEAT;
}

/* It scales, turns about the image's middle, and shifts. */
static Texture sampling_of(const Translation *translation, enum aiTextureType type) {
    enum { SHIFT_U, SHIFT_V, SCALE_U, SCALE_V, ANGLE, VALUES };
    float given[VALUES] = {[SCALE_U] = 1, [SCALE_V] = 1};
    get_floats(translation, AI_MATKEY_UVTRANSFORM(type, 0), given, VALUES);
    float cosine = cosf(given[ANGLE]), sine = sinf(given[ANGLE]);
    return (Texture){.transform = {{cosine * given[SCALE_U], -sine * given[SCALE_V],
                                    given[SHIFT_U] + (1 - cosine + sine) / 2},
                                   {sine * given[SCALE_U], cosine * given[SCALE_V],
                                    given[SHIFT_V] + (1 - cosine - sine) / 2}},
                     .uv_set = get_integer(translation, AI_MATKEY_UVWSRC(type, 0)) == 1,
                     .wrap = {wrap_of(get_integer(translation, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                              wrap_of(get_integer(translation, AI_MATKEY_MAPPINGMODE_V(type, 0)))}};
}

static Bytes base_name(Bytes path) {
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return (Bytes){path.data + start, path.size - start};
}

/* A material names an embedded image as "*3", or by the file that it came from. */
static uint32_t find_embedded(const Conversion *conversion, Bytes name) {
    uint32_t index;
    if (*name.data == '*' && xml_scan_index((Bytes){name.data + 1, name.size - 1}, &index))
        return index;
    index = names_find(&conversion->embedded_names, name);
    index = index == NO_INDEX ? names_find(&conversion->embedded_names, base_name(name)) : index;
    return index == NO_INDEX ? NO_INDEX : conversion->embedded_by_name.items[index];
}

static bool name_embedded(Conversion *conversion, Bytes name, uint32_t index) {
    Job *job = conversion->import->job;
    uint32_t number = names_add(job, &conversion->embedded_names, name);
    return number < conversion->embedded_by_name.count ||
           (number != NO_INDEX && list_push(job, &conversion->embedded_by_name, index));
}

/* These formats embed whole image files, which assimp marks by a height of 0. */
static bool find_content(Conversion *conversion, MapLine *line) {
    uint32_t index = find_embedded(conversion, line->file), part = NO_INDEX;
    if (index < conversion->scene->mNumTextures && !conversion->scene->mTextures[index]->mHeight) {
        const struct aiTexture *texture = conversion->scene->mTextures[index];
        Bytes *copy = &conversion->embedded[index],
              file = {(char *)texture->pcData, texture->mWidth};
        if (!copy->data && file.size)
            *copy = (Bytes){job_string(conversion->import->job, file), file.size};
        line->content = *copy;
        return job_continues(conversion->import->job);
    }
    if (conversion->package && !package_find(conversion->package, line->file, &part))
        return false;
    if (part != NO_INDEX)
        line->content = package_content(conversion->package, part);
    return true;
}

/* In these formats a map takes the place of its colour. */
static bool take_map(const Translation *translation, enum aiTextureType type, TextureSlot slot) {
    Definition *definition = translation->definition;
    Bytes name;
    if (!get_text(translation, AI_MATKEY_TEXTURE(type, 0), &name))
        return false;
    if (!name.size || definition_map(definition, slot))
        return true;
    MapLine line = map_line_plain(name, 0);
    line.texture = sampling_of(translation, type);
    line.second_choice = true; /* heights and normals are mixed up, so the image must tell */
    if (slot == TEXTURE_COLOR || slot == TEXTURE_EMISSION) {
        definition->colors[slot] = color_grey(0);
        definition->has_color[slot] = false;
    }
    return find_content(translation->conversion, &line) &&
           definition_set_map(translation->conversion->import->job, definition, slot, line);
}

/* assimp makes one up for faces that have none. */
static bool is_made_up(Bytes name) {
    return bytes_equal(name, bytes_of(AI_DEFAULT_MATERIAL_NAME)) ||
           bytes_equal(name, bytes_of("%%%DEFAULT"));
}

static bool warn_of_layers(const Translation *translation) {
    Conversion *conversion = translation->conversion;
    Bytes second;
    if (!get_text(translation, AI_MATKEY_TEXTURE(aiTextureType_DIFFUSE, 1), &second))
        return false;
    const MapLine *first = definition_map(translation->definition, TEXTURE_COLOR);
    return !second.size || !first || bytes_equal(second, first->file) ||
           job_warn(conversion->import->job, (Place){conversion->asset->path, 0},
                    "skipped '%.*s', a further layer of a colour map; bake the layers into one",
                    QUOTE(second));
}

static bool convert_material(Conversion *conversion, unsigned index) {
    Definition *definition = definition_new(conversion->import->job, conversion->asset->path);
    Translation translation = {conversion, conversion->scene->mMaterials[index], definition};
    conversion->materials[index] = NO_INDEX;
    if (!definition || !get_text(&translation, AI_MATKEY_NAME, &definition->name))
        return false;
    definition->library->linear_colors = conversion->from_blender;
    take_numbers(&translation);
    for (size_t i = 0; i < COUNT_OF(MAPS); i++)
        if (!take_map(&translation, MAPS[i].type, MAPS[i].slot))
            return false;
    Color kd = definition->colors[MTL_KD];
    if (is_made_up(definition->name) && !definition->library->maps.count && kd.r == kd.g &&
        kd.g == kd.b)
        return true;
    return warn_of_layers(&translation) &&
           mtl_add_material(conversion->import, conversion->asset, definition,
                            &conversion->materials[index]);
}

bool assimp_convert_materials(Conversion *conversion) {
    Job *job = conversion->import->job;
    const struct aiScene *scene = conversion->scene;
    if (!(conversion->embedded = job_calloc(job, scene->mNumTextures, sizeof(Bytes))) ||
        !(conversion->materials = job_alloc(job, scene->mNumMaterials, sizeof(uint32_t))))
        return false;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        Bytes name = assimp_text(&scene->mTextures[i]->mFilename);
        if (!name_embedded(conversion, name, i) || !name_embedded(conversion, base_name(name), i))
            return false;
    }
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        if (!job_continues(job) || !convert_material(conversion, i))
            return false;
    return true;
}
