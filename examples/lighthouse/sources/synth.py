"""Instruments, a hall to play them in, and levels. A sound is mono, or two columns."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.float64]
Instrument = Callable[[float, float], Wave]  # From hertz and seconds held.
RATE = 48000  # The mixer's, so that playing needs no resampler.
TAU = 2 * np.pi


def frames(seconds: float) -> int:
    return round(seconds * RATE)


def clock(seconds: float) -> Wave:
    return np.arange(frames(seconds)) / RATE


def envelope(t: Wave, attack: float, release: float) -> Wave:
    """Starts and ends at zero."""
    rise, fall = np.minimum(t / attack, 1), np.minimum((t[-1] - t) / release, 1)
    shape: Wave = np.sin(rise * np.pi / 2)**2 * np.sin(fall * np.pi / 2)**2
    return shape


def hiss(seconds: float, low: float, high: float, seed: int) -> Wave:
    """Pink noise within a band. Its end runs on into its start."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(frames(seconds)))
    hertz = np.fft.rfftfreq(frames(seconds), 1 / RATE) + 1
    band = 1 / np.sqrt(hertz * (1 + (low / hertz)**4) * (1 + (hertz / high)**4))
    noise = np.fft.irfft(spectrum * band, frames(seconds))
    return noise / float(noise.std())


def ring(t: Wave, *modes: tuple[float, float, float]) -> Wave:
    """A struck body, from the hertz, level and decay rate of each of its modes."""
    return np.asarray(np.sum([level * np.sin(TAU * hertz * t) * np.exp(-np.minimum(decay * t, 40))
                              for hertz, level, decay in modes if hertz < 12000], axis=0))


@cache
def piano(hertz: float, held: float) -> Wave:
    """Two stiff strings, slightly apart in pitch: one speaks and the other lingers."""
    t = clock(held + 0.35)
    modes = []
    for n in range(1, 11):
        partial = hertz * n * (1 + 0.0003 * n * n)**0.5
        level = abs(np.sin(n * 0.4)) / n**1.3 / (1 + (partial / 2200)**2)
        decay = 0.45 + partial / 1100
        modes += [(partial, 1.5 * level, decay * 3), (partial * 1.0008, level, decay)]
    return ring(t, *modes) * envelope(t, 0.004, 0.35)


@cache
def harp(hertz: float, held: float) -> Wave:
    t = clock(held + 1)
    return ring(t, *((hertz * n, np.sin(n * 0.9) / n**1.6, 1.3 + n * hertz / 330)
                     for n in range(1, 9))) * envelope(t, 0.003, 0.6)


@cache
def music_box(hertz: float, held: float) -> Wave:
    t = clock(held + 1.4)
    return ring(t, (hertz, 0.8, 1.7), (hertz * 2.003, 0.14, 3), (hertz * 4.01, 0.07, 6),
                (hertz * 6.27, 0.05, 14)) * envelope(t, 0.002, 0.8)


@cache
def strings(hertz: float, held: float) -> Wave:
    t = clock(held + 0.8)
    cycle = np.linspace(0, 1, 1025)
    table = np.sum([np.sin(TAU * n * cycle) / n / (1 + (n * hertz / 1500)**2)
                    for n in range(1, 17)], axis=0)
    players = [np.interp((hertz * (1 + 0.0017 * k) * t + k * 0.37
                          + hertz / 12000 * np.sin(TAU * (5 + 0.31 * k) * t + k)) % 1, cycle, table)
               for k in range(-2, 3)]
    return np.asarray(np.sum(players, axis=0)) * 0.25 * envelope(t, 0.5, 0.9)


@cache
def flute(hertz: float, held: float) -> Wave:
    t = clock(held + 0.1)
    vibrato: Wave = np.sin(TAU * 5.1 * t) * np.clip(t - 0.2, 0, 0.6)
    phase = TAU * np.cumsum(hertz * (1 + 0.008 * vibrato - 0.01 * np.exp(-t * 30))) / RATE
    tone: Wave = np.sin(phase) + 0.26 * np.sin(2 * phase) + 0.1 * np.sin(3 * phase)
    breath: Wave = hiss(held + 0.1, hertz, hertz * 5, 1) * (0.015 + 0.06 * np.exp(-t * 18))
    return (tone * (1 + 0.15 * vibrato) + breath) * 0.45 * envelope(t, 0.06, 0.16)


def silence(seconds: float) -> Wave:
    return np.zeros((frames(seconds), 2))


def add(track: Wave, sound: Wave, at: float, level: float = 1, pan: float = 0) -> None:
    """Mixes in a mono sound. `pan` runs from -1, the left, to 1."""
    angle = (pan + 1) * np.pi / 4
    track[frames(at):frames(at) + len(sound)] += np.outer(
        sound * level, (np.cos(angle), np.sin(angle)))


def hall(dry: Wave, seconds: float, wet: float) -> Wave:
    """Reverberates, which makes the sound `seconds` longer. The highs die first."""
    t, length = clock(seconds), len(dry) + frames(seconds)
    size = 1 << length.bit_length()
    sides = []
    for side in (0, 1):
        echo = (hiss(seconds, 250, 1500, side) * np.exp(-7 * t / seconds)
                + hiss(seconds, 1500, 6000, side + 2) * np.exp(-12 * t / seconds))
        echo *= envelope(t, 0.035, 0.1)
        echo *= wet / np.linalg.norm(echo) / 3
        echo[0] = 1
        sides.append(np.fft.irfft(np.fft.rfft(dry[:, side], size) * np.fft.rfft(echo, size)))
    return np.stack(sides, axis=1)[:length]


def wrapped(sound: Wave, seconds: float) -> Wave:
    """A loop of that length, whose start carries whatever rings on past its end."""
    loop, tail = sound[:frames(seconds)].copy(), sound[frames(seconds):]
    loop[:len(tail)] += tail
    return loop


def levelled(sound: Wave, decibels: float) -> Wave:
    """Sets the RMS level of the audible part, but keeps peaks 3 dB under full scale."""
    peak = np.abs(sound).max()
    audible = sound[np.abs(sound) > peak / 300]
    return sound * float(min(10**(decibels / 20) / np.sqrt(np.mean(audible**2)), 0.7 / peak))
