#include "base/random.h"
#include "unit.h"

TEST(matches_the_reference_sequence) {
    Random random = {{1, 2}};
    assert_int_equal(random_next(&random), 393217);
    assert_int_equal(random_next(&random), 669327710093319);
    assert_int_equal(random_next(&random), 1732421326133921491);
    assert_int_equal(random_seeded(0).state[0], 0xE220A8397B1DCDAFu);
}

TEST(draws_every_value_about_equally) {
    Random random = random_seeded(7);
    int counts[6] = {0};
    for (int i = 0; i < 60000; i++) counts[random_up_to(&random, 5)]++;
    for (int face = 0; face < 6; face++) assert_in_range(counts[face], 9600, 10400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference_sequence),
        cmocka_unit_test(draws_every_value_about_equally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
