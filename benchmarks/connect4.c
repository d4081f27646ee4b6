/* Uniformly random Connect Four on the usual board, by hand: the floor that the engine is measured against.
   It uses the engine's generator and sampler, but has no rules record, per-seat streams or tallies.
   Usage: connect4 GAMES. Prints the seconds taken, the first player's wins and the moves made. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline uint64_t below(uint64_t *state, uint64_t bound) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (unsigned __int128)(z ^ z >> 31) * bound >> 64;
}

static inline uint64_t fours(uint64_t discs, int step) {
    discs &= discs >> step;
    return discs & discs >> 2 * step;
}

int main(int argc, char **argv) {
    long games = argc > 1 ? atol(argv[1]) : 1000000, first_wins = 0, moves = 0;
    uint64_t state = 1;
    clock_t start = clock();
    for (long game = 0; game < games; game++) {
        uint64_t mover = 0, all = 0;
        for (int move = 0; move < 42; move++) {
            uint64_t landing;
            do {
                uint64_t bottom = (uint64_t)1 << 7 * below(&state, 7);
                landing = (all + bottom) & 63 * bottom;
            } while (!landing);
            mover |= landing, all |= landing, moves++;
            if (fours(mover, 1) | fours(mover, 6) | fours(mover, 7) | fours(mover, 8)) {
                first_wins += move % 2 == 0;
                break;
            }
            mover ^= all;
        }
    }
    printf("%f %ld %ld\n", (double)(clock() - start) / CLOCKS_PER_SEC, first_wins, moves);
}
