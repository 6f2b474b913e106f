/* assimp's nodes and meshes. */
#include "input/assimp/conversion.h"

typedef struct {
    const struct aiNode *node;
    Affine to_model;
} PlacedNode;

typedef struct {
    Conversion *conversion;
    LIST(PlacedNode) nodes; /* parents first */
    NameTable node_names;
    LIST(uint32_t) nodes_by_name;
} Flattening;

static bool add_node(Flattening *flattening, const struct aiNode *node, Affine to_model) {
    Job *job = flattening->conversion->import->job;
    uint32_t index = (uint32_t)flattening->nodes.count;
    uint32_t name = names_add(job, &flattening->node_names, assimp_text(&node->mName));
    return name != NO_INDEX && list_push(job, &flattening->nodes, (PlacedNode){node, to_model}) &&
           (name < flattening->nodes_by_name.count ||
            list_push(job, &flattening->nodes_by_name, index));
}

static bool list_nodes(Flattening *flattening) {
    const Conversion *conversion = flattening->conversion;
    if (!add_node(flattening, conversion->scene->mRootNode, conversion->root))
        return false;
    for (size_t i = 0; i < flattening->nodes.count; i++) {
        PlacedNode parent = flattening->nodes.items[i];
        for (unsigned k = 0; k < parent.node->mNumChildren; k++) {
            const struct aiNode *child = parent.node->mChildren[k];
            Affine own = assimp_affine(&child->mTransformation);
            if (!add_node(flattening, child, affine_compose(&parent.to_model, &own)))
                return false;
        }
    }
    return true;
}

static Vec3 vector_of(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static bool copy_uvs(Job *job, const struct aiMesh *source, int set, Uv **uvs) {
    const struct aiVector3D *given = source->mTextureCoords[set];
    if (!given)
        return true;
    *uvs = job_alloc(job, source->mNumVertices, sizeof **uvs);
    for (unsigned v = 0; *uvs && v < source->mNumVertices; v++)
        (*uvs)[v] = (Uv){given[v].x, given[v].y};
    return *uvs != NULL;
}

/* Exporters add a layer that is all white or all black, and mean nothing by it. */
static bool has_colors(const struct aiMesh *source) {
    const struct aiColor4D *colors = source->mColors[0];
    for (unsigned v = 0; colors && v < source->mNumVertices; v++)
        if (colors[v].r != colors->r || colors[v].g != colors->r || colors[v].b != colors->r)
            return true;
    return colors && source->mNumVertices && colors->r > 0 && colors->r < 1;
}

static bool copy_vertices(const Dialect *dialect, const struct aiMesh *source,
                          MeshBuilder *builder) {
    Job *job = builder->job;
    bool has_normals = source->mNormals && !dialect->normals_are_made_up;
    Mesh *mesh = &builder->mesh;
    unsigned count = source->mNumVertices;
    if (!builder_reserve(builder, count, 0) ||
        (has_normals && !(mesh->normals = job_alloc(job, count, sizeof(Float3)))) ||
        (has_colors(source) && !(mesh->colors = job_alloc(job, count, sizeof(uint32_t)))))
        return false;
    for (unsigned v = 0; v < count; v++) {
        builder->vertices[v] = vector_of(source->mVertices[v]);
        if (has_normals)
            mesh->normals[v] = float3(vector_of(source->mNormals[v]));
        if (mesh->colors) {
            struct aiColor4D color = source->mColors[0][v];
            mesh->colors[v] = vertex_color((Quad){color.r, color.g, color.b, 1} * 255);
        }
    }
    return copy_uvs(job, source, 0, &mesh->uvs) &&
           (!mesh->uvs || copy_uvs(job, source, 1, &mesh->second_uvs));
}

static const PlacedNode *find_joint(const Flattening *flattening, const struct aiBone *bone) {
    uint32_t name = names_find(&flattening->node_names, assimp_text(&bone->mName));
    return name == NO_INDEX ? NULL
                            : &flattening->nodes.items[flattening->nodes_by_name.items[name]];
}

static bool needs_posing(const Flattening *flattening, const struct aiMesh *source) {
    for (unsigned i = 0; i < source->mNumBones; i++)
        if (!find_joint(flattening, source->mBones[i]))
            return false;
    return source->mNumBones && flattening->conversion->dialect->skins_need_posing;
}

typedef struct {
    Vec3 position, normal;
    double weight;
} SkinBlend;

static void add_bone(const MeshBuilder *builder, const struct aiBone *bone, const Affine *map,
                     SkinBlend *blends) {
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        unsigned v = bone->mWeights[i].mVertexId;
        double weight = bone->mWeights[i].mWeight;
        if (v >= builder->vertex_count)
            continue;
        Vec3 normal =
            builder->mesh.normals ? vec3_from_floats(builder->mesh.normals[v].at) : vec3(0, 0, 0);
        blends[v] = (SkinBlend){
            vec3_add(blends[v].position,
                     vec3_scale(affine_point(map, builder->vertices[v]), weight)),
            vec3_add(blends[v].normal, vec3_scale(affine_direction(map, normal), weight)),
            blends[v].weight + weight};
    }
}

static Affine bone_map(const Flattening *flattening, const struct aiBone *bone) {
    Affine offset = assimp_affine(&bone->mOffsetMatrix);
    return affine_compose(&find_joint(flattening, bone)->to_model, &offset);
}

/* Linear blend skinning, into the model's space. A vertex without weights follows the first bone.
 */
static bool pose(const Flattening *flattening, const struct aiMesh *source, MeshBuilder *builder) {
    SkinBlend *blends = job_calloc(builder->job, builder->vertex_count, sizeof *blends);
    if (!blends)
        return false;
    for (unsigned i = 0; i < source->mNumBones; i++) {
        Affine map = bone_map(flattening, source->mBones[i]);
        add_bone(builder, source->mBones[i], &map, blends);
    }
    Affine first = bone_map(flattening, source->mBones[0]);
    for (uint32_t v = 0; v < builder->vertex_count; v++) {
        builder->vertices[v] = blends[v].weight > 0
                                   ? vec3_scale(blends[v].position, 1 / blends[v].weight)
                                   : affine_point(&first, builder->vertices[v]);
        if (builder->mesh.normals)
            builder->mesh.normals[v] = float3(blends[v].normal);
    }
    job_free(builder->job, blends);
    return true;
}

static bool has_polygons(const struct aiMesh *source) {
    for (unsigned f = 0; source->mVertices && f < source->mNumFaces; f++)
        if (source->mFaces[f].mNumIndices >= 3)
            return true;
    return false;
}

static bool convert_mesh(const Flattening *flattening, const struct aiMesh *source,
                         uint32_t *mesh) {
    const Conversion *conversion = flattening->conversion;
    MeshBuilder builder = asset_mesh_builder(conversion->import, conversion->asset);
    builder.smoothing = SMOOTH_TO_CREASE;
    if (!copy_vertices(conversion->dialect, source, &builder) ||
        (needs_posing(flattening, source) && !pose(flattening, source, &builder)))
        return false;
    for (unsigned f = 0; f < source->mNumFaces; f++)
        if (!builder_add_polygon(&builder, source->mFaces[f].mIndices,
                                 source->mFaces[f].mNumIndices))
            return false;
    return asset_add_mesh(conversion->import, conversion->asset, &builder, mesh);
}

typedef struct {
    enum { UNSEEN, UNDRAWN, RIGID, POSED } state;
    uint32_t index; /* in the asset */
} ConvertedMesh;

/* The joints alone place a skin, except that Blender leaves the skin's parents out of its bind
 * shape. */
static Affine skin_placement(const Conversion *conversion, const Affine *node) {
    Affine from_model = affine_inverse(&conversion->root);
    return conversion->from_blender ? affine_compose(node, &from_model) : affine_identity();
}

static bool place_mesh(const Flattening *flattening, const struct aiMesh *source,
                       ConvertedMesh *mesh, Affine to_model) {
    const Conversion *conversion = flattening->conversion;
    if (mesh->state == UNSEEN) {
        mesh->state = !has_polygons(source)              ? UNDRAWN
                      : needs_posing(flattening, source) ? POSED
                                                         : RIGID;
        if (mesh->state != UNDRAWN && !convert_mesh(flattening, source, &mesh->index))
            return false;
    }
    uint32_t material = source->mMaterialIndex < conversion->scene->mNumMaterials
                            ? conversion->materials[source->mMaterialIndex]
                            : NO_INDEX;
    return mesh->state == UNDRAWN ||
           asset_add_instance(conversion->import, conversion->asset, mesh->index, material,
                              mesh->state == POSED ? skin_placement(conversion, &to_model)
                                                   : to_model);
}

bool assimp_convert_nodes(Conversion *conversion) {
    Job *job = conversion->import->job;
    const struct aiScene *scene = conversion->scene;
    Flattening flattening = {.conversion = conversion};
    ConvertedMesh *meshes = job_calloc(job, scene->mNumMeshes, sizeof *meshes);
    if (!meshes || !list_nodes(&flattening))
        return false;
    for (size_t i = 0; i < flattening.nodes.count; i++) {
        const PlacedNode *placed = &flattening.nodes.items[i];
        for (unsigned k = 0; k < placed->node->mNumMeshes; k++) {
            unsigned mesh = placed->node->mMeshes[k];
            if (!job_continues(job) ||
                (mesh < scene->mNumMeshes &&
                 !place_mesh(&flattening, scene->mMeshes[mesh], &meshes[mesh], placed->to_model)))
                return false;
        }
    }
    return conversion->asset->instances.count ||
           job_fail(job, FAULT_CONTENT, (Place){conversion->asset->path, 0},
                    "the model has no faces; lines, curves, lights and skeletons aren't drawn, so "
                    "export it as a polygon mesh");
}
