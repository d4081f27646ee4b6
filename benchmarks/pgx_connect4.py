"""Prints Pgx's random Connect Four games a second on one core, without its compile time."""

import os
import time

BATCH = 1024
BATCHES = 40


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import jax
    import pgx

    game = pgx.make("connect_four")

    def step(carry):
        state, key = carry
        key, draw = jax.random.split(key)
        return jax.vmap(game.step)(state, jax.random.categorical(draw, jax.numpy.log(state.legal_action_mask))), key

    @jax.jit
    def play(key):
        start = jax.vmap(game.init)(jax.random.split(key, BATCH))
        return jax.lax.while_loop(lambda carry: ~carry[0].terminated.all(), step, (start, key))[0].terminated

    play(jax.random.key(0)).block_until_ready()
    start = time.perf_counter()
    for seed in range(BATCHES):
        play(jax.random.key(seed)).block_until_ready()
    print(BATCH * BATCHES / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
