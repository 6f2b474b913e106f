/* Several views in one framing. All cameras turn about one point at one distance, so the subject
 * keeps its place and its scale from view to view. */
#pragma once

#include "scene/view.h"

typedef struct {
    uint32_t count;
    Angles angles[MAX_VIEWS];
} Viewpoints;

/* Those that the options ask for, or just the first. A turn around the model begins at `first`. */
Viewpoints viewpoints_choose(const Options *options, Angles first);

/* Frames all the prepared scenes together, which must agree on the up axis. The first decides the
 * size. `views` gets a view of each scene for the first viewpoint, then for the second, and so on.
 */
bool viewpoints_plan(Job *job, const Viewpoints *viewpoints, const Scene *const *scenes,
                     size_t scene_count, const Options *options, View *views);
