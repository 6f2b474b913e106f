/* Packs the chosen lanes of many packets into few full ones, and takes results back out. A packet
 * here is any struct made of nothing but Lanes and Ints. Those may not alias, hence load and store.
 */
#pragma once

#include "trace/kernel/lanes_math.h"

/* Appends the lanes to a stream that holds `count` so far. It writes the packet after the last. */
INLINE void pack(void *stream, uint32_t count, const void *packet, size_t packet_size, Mask lanes) {
    size_t fields = packet_size / sizeof(Lanes);
    int32_t filled = count % LANES;
    Ints from = (Ints)permute((Lanes)set_lanes(lanes), lane_numbers() - filled);
    Lanes *last = (Lanes *)stream + count / LANES * fields;
#pragma GCC unroll 8
    for (size_t i = 0; i < fields; i++) {
        Lanes moved = permute(load((const Lanes *)packet + i), from);
        store(last + i, pick(lanes_below(filled), load(last + i), moved));
        store(last + fields + i, moved);
    }
}

/* For each lane, how many before it are set. */
INLINE Ints lanes_set_before(Mask lanes) {
    Ints bits = ((1 << lane_numbers()) - 1) & (int32_t)bits_of(lanes);
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (bits + (bits >> 8)) & 31;
}

/* Undoes `pack` for the same count and lanes. The other lanes get arbitrary values. */
INLINE void unpack(const void *stream, uint32_t count, void *packet, size_t packet_size,
                   Mask lanes) {
    size_t fields = packet_size / sizeof(Lanes);
    Ints from = lanes_set_before(lanes) + (int32_t)(count % LANES);
    const Lanes *first = (const Lanes *)stream + count / LANES * fields;
#pragma GCC unroll 8
    for (size_t i = 0; i < fields; i++)
        store((Lanes *)packet + i, permute_pair(load(first + i), load(first + fields + i), from));
}
