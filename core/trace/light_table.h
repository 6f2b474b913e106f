/* Light that comes from many places, as a table of points that each stand for an equal share of it.
 * To draw a sample is to read one entry, and neighbouring entries lie close, so that numbers which
 * are spread evenly give points which are.
 *
 * Only what is brighter than a threshold counts (Karlik and others, "MIS Compensation", 2019),
 * since scattered rays find the rest as well. So the density at any point follows from its
 * radiance. */
#pragma once

#include "scene/view.h"
#include "trace/world.h"

enum { LIGHT_TABLE_SIZE = 4096 };

typedef struct {
    Float3 place; /* or a direction */
    Color radiance;
    Float3 normal; /* of an emitter */
} LightPoint;

/* The density, by area or by solid angle, is (luminance - threshold) * scale. */
typedef struct {
    LightPoint *points; /* NULL if there is nothing to sample */
    float threshold, scale;
    bool focused; /* it is dim enough for paths to find through glass, and so has caustics */
} LightTable;

/* Deals the table's entries to `count` candidates by their weights, and notes whose each is.
 * Returns the sum of the weights; if that is 0, nothing is noted. */
double light_table_deal(const float *weights, size_t count, uint32_t chosen[LIGHT_TABLE_SIZE]);

/* The mean luminance of the light from all around, but for a sun's. */
float light_around(const World *world, const Lighting *lighting);

/* Directions towards the environment, without its sun. */
bool light_table_of_environment(Job *job, const World *world, const Lighting *lighting,
                                LightTable *table);

/* Directions by how much of the environment's and the ambient light falls on the floor from them.
 * `irradiance` gets how bright they make it, if it is white. */
bool light_table_of_floor(Job *job, const World *world, const View *view, LightTable *table,
                          float *irradiance);

/* Of a place on Morton's curve, one coordinate. The other is that of half the number. */
static inline uint32_t morton_coordinate(uint32_t n) {
    n &= 0x55555555;
    n = (n | n >> 1) & 0x33333333;
    n = (n | n >> 2) & 0x0f0f0f0f;
    n = (n | n >> 4) & 0x00ff00ff;
    return (n | n >> 8) & 0xffff;
}

/* A number from 0 to 1 that looks random. */
static inline double jitter(uint32_t n) {
    n = (n ^ n >> 16) * 0x9e3779b1U + 0x7f4a7c15U;
    n = (n ^ n >> 15) * 0x85ebca77U;
    return (n ^ n >> 16) * 0x1p-32;
}
