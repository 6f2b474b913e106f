#include "../unit.h"

#include "trace/kernel/color.h"
#include "trace/kernel/pack.h"

static void powers_match_the_library(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        float base = (float)(1 - pow(random_between(&seed, 0, 1), 4));
        float exponent = (float)exp(random_between(&seed, -2, 8));
        assert_near(power(splat(base), splat(exponent))[0], powf(base, exponent), 1e-5);
    }
    assert_near(power(ZERO, ZERO)[0], 1, 0);
    assert_near(power(-ONE, ZERO)[0], 1, 0);
    assert_near(power(ZERO, splat(0.01f))[0], 0, 0);
    assert_near(power(ONE, splat(1e9f))[0], 1, 0);
}

static void angles_match_the_library(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        float x = (float)random_between(&seed, -1, 1), y = (float)random_between(&seed, -1, 1);
        assert_near(turns(splat(y), splat(x))[0], atan2f(y, x) / (2 * M_PI), 2e-7);
    }
    assert_near(turns(ZERO, ZERO)[0], 0, 0);
}

static void every_srgb_byte_survives_the_round_trip(void **state) {
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        Lanes linear = level_from_srgb(splat((float)byte / 255));
        assert_near(level_encoded(linear, 0)[0] * 255, byte, 0.01);
    }
    assert_near(level_from_srgb(splat(0.5f))[0], 0.21404, 1e-5);
}

static void packing_keeps_order_and_unpacking_undoes_it(void **state) {
    (void)state;
    enum { COUNT = 40 };
    uint64_t seed = 3;
    Lanes stream[COUNT + 1] = {0};
    uint32_t masks[COUNT], count = 0;
    for (int i = 0; i < COUNT; i++) {
        masks[i] = i % 7 ? bits_of(mask_of(random_next(&seed))) : i % 2 * bits_of(ALL_LANES);
        Lanes numbers = to_floats(lane_numbers() + i * LANES);
        pack(stream, count, &numbers, sizeof numbers, mask_of(masks[i]));
        count += count_lanes(mask_of(masks[i]));
    }
    count = 0;
    for (int i = 0; i < COUNT; i++) {
        Lanes back;
        unpack(stream, count, &back, sizeof back, mask_of(masks[i]));
        FOR_EACH_BIT (lane, masks[i]) {
            assert_near(stream[count / LANES][count % LANES], i * LANES + (int)lane, 0);
            assert_near(back[lane], i * LANES + (int)lane, 0);
            count++;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_match_the_library),
        cmocka_unit_test(angles_match_the_library),
        cmocka_unit_test(every_srgb_byte_survives_the_round_trip),
        cmocka_unit_test(packing_keeps_order_and_unpacking_undoes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
