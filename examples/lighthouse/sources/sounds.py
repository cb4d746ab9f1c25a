"""Ambience, effects and wordless voices."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from synth import (RATE, TAU, Wave, add, clock, envelope, hall, hiss, levelled, music_box, ring,
                   silence, wrapped)

AMBIENCE_LEVEL, EFFECT_LEVEL, VOICE_LEVEL = -31, -23, -22
# The hertz, width and level of each resonance of the mouth.
HUM = ((260, 120, 1.0), (1100, 250, 0.07), (2400, 300, 0.025))
AH = ((300, 200, 0.6), (850, 130, 1.0), (1350, 150, 0.5), (2900, 250, 0.12))
EH = ((300, 200, 0.6), (600, 110, 1.0), (2250, 180, 0.35), (3000, 250, 0.16))


def sea() -> Wave:
    t, track = clock(16), silence(16)
    for side in (0, 1):
        # Three waves of unequal size. The foam follows each one's fall.
        def surge(lag: float) -> Wave:
            turn = TAU * (t - lag - side * 0.4) / 16
            height = 1.3 * np.sin(3 * turn + 0.6 * np.sin(turn)) + 0.3 * np.cos(turn)
            return np.asarray(np.exp(height))
        track[:, side] = (hiss(16, 60, 420, side) * (0.7 + surge(0))
                          + hiss(16, 400, 1800, side + 2) * surge(0.4) * 0.55
                          + hiss(16, 1800, 6000, side + 4) * surge(1.1) * 0.22)
    return levelled(track, AMBIENCE_LEVEL)


def tick(hertz: float) -> Wave:
    t = clock(0.12)
    body = ring(t, (hertz, 1, 70), (hertz * 2.3, 0.6, 110), (hertz * 3.9, 0.4, 160))
    snap: Wave = hiss(0.12, 900, 5000, 3) * np.exp(-t * 260) * 0.4
    return (body + snap) * envelope(t, 0.0006, 0.02)


def hearth() -> Wave:
    """The stove and the clock."""
    rng, track = Random(2), silence(8.2)
    for second in range(8):
        add(track, tick(900 if second % 2 else 1120), second + 0.3, 0.5, 0.5)
    for _ in range(46):
        add(track, tick(rng.uniform(1500, 3000)), rng.uniform(0, 8), rng.random()**3 * 0.3, 0.7)
    draught = np.stack([hiss(8, 50, 260, side) for side in (0, 1)], axis=1)
    return levelled(wrapped(hall(track, 0.5, 0.6), 8) + draught * 0.022, AMBIENCE_LEVEL - 6)


def effect(echo: float, *strikes: tuple[float, Wave]) -> Wave:
    """Sounds, each at its time, in a space that rings for `echo` seconds."""
    track = silence(max(at + len(sound) / RATE for at, sound in strikes) + 0.01)
    for at, sound in strikes:
        add(track, sound, at)
    return levelled(hall(track, echo, 0.7), EFFECT_LEVEL)


def rustle(seconds: float, low: float, high: float, attack: float) -> Wave:
    t = clock(seconds)
    return hiss(seconds, low, high, 5) * envelope(t, attack, seconds - attack) * (
        0.3 + 0.08 * hiss(seconds, 10, 50, 6))


def thud(hertz: float) -> Wave:
    t = clock(0.8)
    return ring(t, (hertz, 1, 10), (hertz * 1.7, 0.7, 16), (hertz * 3.1, 0.5, 26),
                (hertz * 7.3, 0.3, 40)) * envelope(t, 0.002, 0.2)


def bell(hertz: float, *strikes: tuple[float, float]) -> Wave:
    """Each strike is its time and its strength."""
    t = clock(4)
    strike = ring(t, *((hertz * ratio, level, 0.7 + ratio * 0.5) for ratio, level in (
        (0.5, 0.4), (1, 1), (1.004, 0.5), (1.19, 0.5), (1.5, 0.25), (2, 0.6), (2.74, 0.25),
        (4.07, 0.15)))) * envelope(t, 0.002, 1.5)
    return effect(2.5, *((at, strike * strength) for at, strength in strikes))


def blackout() -> Wave:
    t = clock(2.2)
    phase = TAU * np.cumsum(30 + 170 * np.exp(-t * 1.4)) / RATE
    whine = (np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.3 * np.sin(5 * phase)) * 0.25
    return effect(1.5, (0, tick(700)), (0.02, thud(72)), (0, whine * envelope(t, 0.02, 2)))


def voice(mouth: tuple[tuple[int, int, float], ...], *syllables: tuple[float, ...]) -> Wave:
    """Each syllable is its length in seconds, then the pitches that it glides through."""
    parts = []
    for seconds, *pitches in syllables:
        t = clock(seconds)
        glide = np.polyval(np.polyfit(np.linspace(0, seconds, len(pitches)), pitches,
                                      len(pitches) - 1), t)
        hertz = glide * (1 + 0.007 * hiss(seconds, 6, 40, 7))
        phase = TAU * np.cumsum(hertz) / RATE
        tone = np.sum([np.sin(n * phase + n * n) * level / (1 + ((n * hertz - at) / width)**2)
                       / n**0.6 for n in range(1, 30) for at, width, level in mouth], axis=0)
        breath = hiss(seconds, 700, 3000, 8) * (0.008 + 0.05 * np.exp(-t * 30))
        parts += [tone * envelope(t, 0.04, seconds * 0.55) + breath * envelope(t, 0.01, 0.08),
                  np.zeros(RATE // 30)]
    return levelled(np.concatenate(parts), VOICE_LEVEL)


SOUNDS: dict[str, Callable[[], Wave]] = {
    "ambience/sea": sea,
    "ambience/hearth": hearth,
    "sounds/bell": partial(bell, 440, (0, 1), (1.1, 0.6)),
    "sounds/alarm": partial(bell, 294, (0, 1), (0.45, 0.9), (0.9, 1), (1.35, 0.9), (1.8, 1)),
    "sounds/blackout": blackout,
    "sounds/door": lambda: effect(0.6, (0, tick(800)), (0.09, tick(620)), (0.55, thud(84))),
    "sounds/page": lambda: effect(0.3, (0, rustle(0.3, 1200, 6000, 0.2)),
                                  (0.3, rustle(0.2, 600, 4000, 0.02))),
    "sounds/match": lambda: effect(0.8, (0, rustle(0.16, 2000, 7000, 0.1)),
                                   (0.15, rustle(1.3, 90, 900, 0.25))),
    "sounds/shutter": lambda: effect(1.0, (0, tick(1300)), (0.03, thud(190) * 0.5)),
    "sounds/shimmer": lambda: effect(2.5, *((i * 0.09, music_box(hertz, 0.2)) for i, hertz in
                                            enumerate((880, 988, 1319, 1760, 1976, 2637)))),
    "voices/nagi_hm": partial(voice, HUM, (0.36, 262, 258, 370)),
    "voices/nagi_laugh": partial(voice, HUM, (0.11, 400, 370), (0.11, 440, 390), (0.2, 410, 320)),
    "voices/nagi_eh": partial(voice, EH, (0.24, 310, 360, 480)),
    "voices/genzo_hm": partial(voice, HUM, (0.55, 112, 116, 84)),
    "voices/shio_ah": partial(voice, AH, (0.42, 350, 372, 310)),
    "voices/shio_hum": partial(voice, HUM, (0.36, 322, 330, 328), (0.36, 324, 331, 328),
                               (1.1, 480, 496, 494, 490)),
}
