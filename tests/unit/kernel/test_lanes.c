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

/* Volatile, so that the instructions run and the compiler's own arithmetic doesn't. */
static void every_instruction_set_treats_odd_numbers_alike(void **state) {
    (void)state;
    static const volatile float no_int[] = {NAN, INFINITY, -INFINITY, 0x1p31f, -3e9f};
    for (size_t i = 0; i < COUNT_OF(no_int); i++)
        assert_int_equal(truncated(splat(no_int[i]))[0], INT32_MIN);
    Lanes nan = splat(no_int[0]);
    assert_true(min(nan, ONE)[0] == 1 && isnan(min(ONE, nan)[0]));
    assert_true(max(nan, ONE)[0] == 1 && isnan(max(ONE, nan)[0]));
}

static void all_but_the_baseline_fuse_a_multiply_and_add(void **state) {
    (void)state;
    Lanes a = splat(1 + 0x1p-12f), rounded = splat(1 + 0x1p-11f);
    float error = strcmp(KERNEL_NAME, "baseline") == 0 ? 0 : 0x1p-24f;
    assert_near(mad(a, a, -rounded)[0], error, 0);
    assert_near(nmad(a, a, rounded)[0], -error, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_match_the_library),
        cmocka_unit_test(angles_match_the_library),
        cmocka_unit_test(every_srgb_byte_survives_the_round_trip),
        cmocka_unit_test(packing_keeps_order_and_unpacking_undoes_it),
        cmocka_unit_test(every_instruction_set_treats_odd_numbers_alike),
        cmocka_unit_test(all_but_the_baseline_fuse_a_multiply_and_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
