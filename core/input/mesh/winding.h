/* A union-find forest of faces, whose links also say whether the winding turns over. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t parent; /* a root's is itself */
    bool reversed;   /* it is wound against its parent */
    bool marked;     /* for the caller */
} FaceLink;

/* Toggles `reversed` if the face is wound against its root. */
static inline uint32_t link_root(FaceLink *links, uint32_t at, bool *reversed) {
    while (links[at].parent != at) {
        FaceLink *link = &links[at];
        const FaceLink *parent = &links[link->parent];
        link->reversed ^= parent->reversed;
        *reversed ^= link->reversed;
        at = link->parent = parent->parent;
    }
    return at;
}

/* Links each face straight to its root. */
static inline void links_flatten(FaceLink *links, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool reversed = false;
        links[i].parent = link_root(links, i, &reversed);
        links[i].reversed = reversed;
    }
}
