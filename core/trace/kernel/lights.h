/* The light that a surface gets straight from the scene's lights and the studio's sky. */
#pragma once

#include "trace/kernel/shade.h"

/* For the packets that hit something, sets the level's `light` to
 *
 *   Ke + Ka ambient + sum of S (Kd (N.L) id + Ks (N.H)^Ns is)
 */
void light_surfaces(Shader *shader, Level *level, PacketSet packets) PER_KERNEL(light_surfaces);
