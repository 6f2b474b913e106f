/* What a surface is made of, whichever format said so. */
#pragma once

#include "scene/color.h"
#include "scene/texture.h"

/* A texture multiplies the value of the same name, unless its line says otherwise. */
typedef enum {
    TEXTURE_AMBIENT,
    TEXTURE_COLOR,
    TEXTURE_SPECULAR_COLOR,
    TEXTURE_EMISSION,
    TEXTURE_EXPONENT, /* Ns, or the exponent that a roughness stands for */
    TEXTURE_OPACITY,
    TEXTURE_BUMP, /* as BumpKind says */
    TEXTURE_METALLIC,
    TEXTURE_ROUGHNESS,
    TEXTURE_OCCLUSION, /* dims the environment's light, by occlusion_strength */
    TEXTURE_SPECULAR,
    TEXTURE_TRANSMISSION,
    TEXTURE_CLEARCOAT,
    TEXTURE_CLEARCOAT_ROUGHNESS,
    TEXTURE_CLEARCOAT_NORMAL, /* in tangent space */
    TEXTURE_SHEEN_COLOR,
    TEXTURE_SHEEN_ROUGHNESS,
    TEXTURE_ANISOTROPY, /* red and green give the direction, and blue multiplies the strength */
    TEXTURE_IRIDESCENCE,
    TEXTURE_FILM_THICKNESS, /* from the least thickness to the greatest */
    TEXTURE_SLOTS
} TextureSlot;

typedef enum {
    BUMP_TANGENT_NORMALS, /* red along +u, green along +v */
    BUMP_OBJECT_NORMALS,  /* replaces the normal, in the shape's own space */
    BUMP_HEIGHTS,         /* by luminance */
} BumpKind;

typedef enum {
    ALPHA_OPAQUE, /* opacity is ignored */
    ALPHA_MASK,   /* a hole wherever opacity is below the cutoff */
    ALPHA_BLEND,  /* what opacity leaves passes unbent */
} AlphaMode;

/* What a mesh's vertex colours do to the material's colour. Their alpha multiplies opacity. */
typedef enum { VERTEX_COLORS_MULTIPLY, VERTEX_COLORS_REPLACE, VERTEX_COLORS_IGNORE } VertexColors;

/* The course's equations, in MTL's terms. Kd is the material's colour, and Ks its specular one. */
typedef struct {
    Color ambient;         /* Ka */
    Color transmission;    /* Tf; black is opaque */
    float exponent;        /* Ns */
    bool ambient_is_color; /* Ka is ignored: Kd, after its texture, stands in for it */
    bool highlight;        /* lights show in Ks */
    bool reflects;         /* a mirrored ray is traced */
} Phong;

/* glTF's model with its KHR_materials extensions. All are from 0 to 1, unless said otherwise. */
typedef struct {
    float metallic, roughness;
    float specular;
    float occlusion_strength;
    float transmission;
    Color absorption; /* in a volume: -ln of what passes, for each of the scene's units */
    float clearcoat, clearcoat_roughness, clearcoat_normal_strength;
    Color sheen_color;
    float sheen_roughness;
    float anisotropy, anisotropy_rotation; /* in radians, from +u towards +v */
    float iridescence, film_ior;
    float film_thickness[2]; /* in nanometres; without a texture, the second counts */
    bool volume;             /* light is bent as it enters; otherwise the wall is thin */
    bool glossiness;         /* `roughness` and its texture give one minus the roughness */
} MetallicRoughness;

typedef enum { REFLECTION_PHONG, REFLECTION_METALLIC_ROUGHNESS } ReflectionModel;

/* Numbers are finite, and colours not negative. In the metallic-roughness model they are linear. */
typedef struct {
    const char *name; /* NULL if the file gives none */
    Color color, specular_color, emission;
    float ior; /* above 0, or 0 for the specular-glossiness model's full reflectance */
    float opacity, alpha_cutoff;
    float bump_strength;
    uint8_t alpha_mode, bump_kind, vertex_colors; /* an AlphaMode, a BumpKind and a VertexColors */
    bool single_sided; /* the camera sees through back faces, which still cast shadows */
    bool unlit;        /* it shows its colour as it is */

    uint32_t textured; /* a bit for each slot in use */
    Texture *textures; /* TEXTURE_SLOTS of them, or NULL */

    ReflectionModel model;
    union {
        Phong phong;
        MetallicRoughness pbr;
    };
} Material;

/* Black and opaque. */
Material material_phong(void);

/* A white, rough dielectric, with glTF's defaults for each extension. */
Material material_metallic_roughness(void);

/* For a look that shades with the other model. Readers know better what Phong's numbers stand for,
 * so in that direction only the colours are kept. */
void material_convert(Material *material, ReflectionModel model);

/* NULL for an empty slot. */
static inline Texture *material_texture(const Material *material, TextureSlot slot) {
    return material->textured >> slot & 1 ? &material->textures[slot] : NULL;
}

/* Also sets the texture's colour space to the slot's. Copies of a material share its textures. */
bool material_set_texture(Job *job, Material *material, TextureSlot slot, Texture texture);

static inline void material_clear_texture(Material *material, TextureSlot slot) {
    material->textured &= ~(1U << slot);
}

static inline bool material_transmits(const Material *material) {
    return material->model == REFLECTION_PHONG ? !color_is_black(material->phong.transmission)
                                               : material->pbr.transmission > 0;
}

static inline bool material_is_opaque(const Material *material) {
    return material->alpha_mode == ALPHA_OPAQUE && !material_transmits(material);
}
