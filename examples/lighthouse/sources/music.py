"""The score. Each tune opens with the lighthouse's old signal: two short notes and a long one.

A melody is bars of NOTE:BEATS, where `-` rests. A chord is its notes from the bass upwards."""

from dataclasses import dataclass
from random import Random

from synth import (Instrument, Wave, add, flute, frames, hall, harp, levelled, music_box, piano,
                   silence, strings, wrapped)

LEVEL = -21
RING = 2.5    # Seconds that a note may sound past the last bar.
REVERB = 3.0

CHORDS = {
    "D": "D2 A2 D3 F#3 A3", "D7": "D2 A2 F#3 A3 C4", "D/A": "A2 D3 F#3 A3 D4",
    "D/F#": "F#2 D3 A3 D4 E4", "Em": "E2 B2 G3 B3 D4", "F#m": "F#2 C#3 A3 C#4 E4",
    "F#": "F#2 C#3 F#3 A#3 C#4", "G": "G2 D3 B3 D4 F#4", "Gm": "G2 D3 Bb3 D4 E4",
    "A": "A2 E3 A3 C#4 E4", "Asus": "A2 E3 A3 D4 E4", "A/G": "G2 E3 A3 C#4 E4",
    "Bm": "B2 F#3 B3 D4 F#4", "Am": "A2 E3 B3 C4 E4", "F": "F2 C3 A3 C4 E4",
    "Dm": "D3 A3 D4 E4 F4", "Esus": "E2 B2 A3 B3 E4", "C": "C3 G3 C4 E4 G4",
}


def pitch(note: str) -> float:
    semitone = "C D EF G A B".index(note[0]) + note.count("#") - note.count("b")
    return float(440 * 2**((semitone - 9) / 12 + int(note[-1]) - 4))


@dataclass
class Section:
    tempo: int
    beats: int  # In a bar.
    harmony: str

    def __post_init__(self) -> None:
        self.beat = 60 / self.tempo
        self.chords = [CHORDS[name].split() for name in self.harmony.split()]
        self.seconds = len(self.chords) * self.beats * self.beat
        self.track = silence(self.seconds + RING)
        self.hands = Random(self.tempo)

    def play(self, instrument: Instrument, hertz: float, beat: float, beats: float, level: float,
             pan: float) -> None:
        """A little late and a little uneven, as a player would be."""
        add(self.track, instrument(hertz, beats * self.beat),
            beat * self.beat + self.hands.uniform(0.004, 0.018),
            level * self.hands.uniform(0.86, 1.06), pan)

    def melody(self, instrument: Instrument, bars: str, level: float, first_bar: int = 0,
               octave: int = 0) -> None:
        for bar, notes in enumerate(bars.split("|"), first_bar):
            beat = float(bar * self.beats)
            for note, length in (word.split(":") for word in notes.split()):
                if note != "-":
                    self.play(instrument, pitch(note) * 2**octave, beat, float(length), level, 0.15)
                beat += float(length)
            if beat != (bar + 1) * self.beats:
                raise ValueError(f"bar {bar + 1} does not have {self.beats} beats: {notes}")

    def figure(self, instrument: Instrument, pattern: str, level: float, octave: int = 0) -> None:
        """Spreads the pattern over each bar. Its digits pick the chord's notes, which ring on."""
        slots = pattern.split()
        for bar, chord in enumerate(self.chords):
            for slot, digits in enumerate(slots):
                beat = slot * self.beats / len(slots)
                for voice in map(int, digits.strip("-")):
                    self.play(instrument, pitch(chord[voice]) * 2**octave, bar * self.beats + beat,
                              self.beats - beat, level * (0.7 if slot else 1), voice / 4 - 0.6)

    def mixed(self, wet: float) -> Wave:
        return hall(self.track, REVERB, wet)

    def loop(self, wet: float) -> Wave:
        return levelled(wrapped(self.mixed(wet), self.seconds), LEVEL)


def theme() -> Wave:
    """A 6 s introduction, then 48 s that repeat. The loop region is 12 s to 60 s: it begins once
    the introduction has died away, so that both of its ends sound the same."""
    intro = Section(80, 4, "D Asus")
    intro.melody(music_box, "A5:1 A5:1 D6:2 | A5:1 A5:1 E6:2", 0.5)
    intro.figure(strings, "024", 0.12)
    verse = ("F#5:1 F#5:1 A5:2 | E5:1.5 D5:.5 C#5:1 A4:1 | E5:1 E5:1 A5:1.5 C#5:.5 |"
             "D5:3 B4:.5 C#5:.5 | D5:1 D5:1 G5:1.5 F#5:.5 | E5:1.5 D5:.5 E5:1 A4:1 | F#5:4 |"
             "-:2 D5:1 E5:.5 F#5:.5")
    answer = ("B5:1 B5:1 D6:2 | C#6:1.5 B5:.5 A5:1 E5:1 | A5:1 A5:1 C#6:1.5 A5:.5 |"
              "F#5:3 E5:.5 F#5:.5 | G5:1 F#5:1 E5:1 B4:1 | D5:1.5 E5:.5 Bb4:2 |"
              "A4:1 D5:1 F#5:1.5 D5:.5 | E5:3 -:1")
    body = Section(80, 4, "G A F#m Bm Em Asus D D7 G A/G F#m Bm Em Gm D/A A")
    body.melody(piano, verse + "|" + answer, 0.85)
    body.melody(flute, answer, 0.25, first_bar=8)
    body.melody(strings, "B4:4 | A4:4 | A4:2 E4:2 | D4:2 F#4:2 | G4:4 | G4:4 | F#4:4 | E4:4", 0.2,
                first_bar=8)
    body.figure(piano, "0 1 2 3 4 3 2 1", 0.36)
    body.figure(strings, "023", 0.075)
    track, repeated = silence(120), body.mixed(0.6)
    for start, part in ((0, intro.mixed(0.8)), (6, repeated), (54, repeated)):
        track[frames(start):frames(start) + len(part)] += part
    return levelled(track[:frames(60.25)], LEVEL)


def kettle() -> Wave:
    waltz = Section(108, 3, "D D/F# G D Em A D A D D7 G Gm D/A A D D")
    tune = ("A4:.5 A4:.5 F#5:2 | E5:1 D5:1 A4:1 | B4:.5 B4:.5 G5:2 | F#5:2 D5:1 |"
            "E5:1 G5:1 B4:1 | C#5:1 E5:1 G5:1 | F#5:1.5 E5:.5 D5:1 | E5:2 -:1 |"
            "A4:.5 A4:.5 F#5:2 | A5:1 F#5:1 D5:1 | B4:.5 D5:.5 B5:2 | Bb5:1 G5:1 E5:1 |"
            "F#5:1 A5:1 D5:1 | E5:1.5 B4:.5 C#5:1 | D5:3 | -:3")
    waltz.melody(flute, tune, 0.42)
    waltz.melody(music_box, "-:1 A5:.5 F#5:.5 D5:1", 0.3, first_bar=15)
    waltz.figure(harp, "0 234 34", 0.4)
    return waltz.loop(0.4)


def fog() -> Wave:
    air = Section(60, 3, "Am F Am Esus Dm Am F Esus C F Dm Esus")
    air.melody(music_box, "E5:.5 E5:.5 B5:2 | A5:1 F5:1 E5:1 | C5:.5 C5:.5 E5:2 | B4:3 |"
               "F5:.5 F5:.5 A5:2 | C6:1 B5:1 E5:1 | F5:1.5 E5:.5 C5:1 | B4:3 |"
               "E5:.5 E5:.5 G5:2 | A5:1 C6:1 B5:1 | A5:1.5 F5:.5 D5:1 | E5:3", 0.6)
    air.figure(strings, "013", 0.13)
    air.figure(harp, "0 - 2 4 - 3", 0.24)
    return air.loop(1.1)


def signal() -> Wave:
    drive = Section(120, 4, "Bm G D A Bm G Em F# G A F#m Bm Em G Asus F#")
    tune = ("F#5:1 F#5:1 B5:2 | A5:1.5 G5:.5 F#5:1 D5:1 | F#5:1 F#5:1 A5:2 | E5:4 |"
            "F#5:1 F#5:1 B5:2 | D6:1.5 C#6:.5 B5:2 | G5:1 F#5:1 E5:1 G5:1 | F#5:4 |"
            "B5:1 B5:1 D6:2 | C#6:1.5 B5:.5 A5:2 | A5:1 A5:1 C#6:2 | D6:1 C#6:1 B5:2 |"
            "G5:1 B5:1 E6:2 | D6:2 B5:2 | A5:2 D6:2 | C#6:2 A#5:2")
    drive.melody(piano, tune, 0.7)
    drive.melody(strings, tune, 0.42, octave=-1)
    drive.figure(harp, "1 2 3 4 2 3 4 3 1 2 3 4 2 3 4 3", 0.17, octave=1)
    drive.figure(piano, "01 0 1 - 0 0 1 -", 0.34)
    drive.figure(strings, "023", 0.14)
    return drive.loop(0.55)
