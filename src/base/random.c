#include "base/random.h"

static uint64_t rotate(uint64_t word, int by) {
    return word << by | word >> (64 - by);
}

Random random_seeded(uint64_t seed) {
    Random random;
    for (int i = 0; i < 2; i++) {
        seed += 0x9E3779B97F4A7C15u;
        uint64_t z = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9u;
        z = (z ^ z >> 27) * 0x94D049BB133111EBu;
        random.state[i] = z ^ z >> 31;
    }
    return random;
}

uint64_t random_next(Random *random) {
    uint64_t a = random->state[0];
    uint64_t b = random->state[1];
    uint64_t result = rotate(a + b, 17) + a;
    b ^= a;
    random->state[0] = rotate(a, 49) ^ b ^ b << 21;
    random->state[1] = rotate(b, 28);
    return result;
}

uint64_t random_up_to(Random *random, uint64_t most) {
    if (most == UINT64_MAX) return random_next(random);
    uint64_t count = most + 1;
    uint64_t biased = -count % count;
    uint64_t draw = random_next(random);
    while (draw < biased) draw = random_next(random);
    return draw % count;
}
