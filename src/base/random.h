/* xoroshiro128++, by David Blackman and Sebastiano Vigna. Saves depend on these exact sequences. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state[2];
} Random;

/* Fills the state with two outputs of SplitMix64. */
Random random_seeded(uint64_t seed);
uint64_t random_next(Random *random);
/* Uniform over 0..=most, by rejecting the outputs that would bias a remainder. */
uint64_t random_up_to(Random *random, uint64_t most);
