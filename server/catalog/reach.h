/* Which files an input may read: those that really lie, whatever links lead to them, in the folder
 * that was named, or in a named file's own folder and the texture folders beside that, or under
 * --root. A downloaded model thus can't pull the user's other files into a picture or a message. */
#pragma once

#include "catalog/disk.h"

bool is_in_reach(const DiskView *view, const char *real);

/* `textures`, `maps` or `materials`, in any case. */
bool is_texture_folder(Bytes name);
