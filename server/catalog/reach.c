#include "catalog/reach.h"

#include <strings.h>

#include "catalog/paths.h"
#include "input/files/path.h"

bool is_texture_folder(Bytes name) {
    static const char *const NAMES[] = {"textures", "maps", "materials"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (name.size == strlen(NAMES[i]) && strncasecmp(name.data, NAMES[i], name.size) == 0)
            return true;
    return false;
}

static bool lies_in_textures_beside(const char *real, const char *folder) {
    size_t parent_size = (size_t)(path_base(folder) - folder);
    if (!parent_size || strncmp(real, folder, parent_size) != 0)
        return false;
    Bytes sibling = {real + parent_size, strcspn(real + parent_size, "/")};
    return sibling.data[sibling.size] == '/' && is_texture_folder(sibling);
}

bool is_in_reach(const DiskView *view, const char *real) {
    const Input *input = view->input;
    const char *root = view->workspace->real_root;
    return lies_within(real, input->real_root) || (root && lies_within(real, root)) ||
           (input->named && lies_in_textures_beside(real, input->real_root));
}
