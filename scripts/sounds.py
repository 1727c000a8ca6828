"""Synthesises every sound effect into `resources/sounds`. Each run gives the same files.

    python scripts/sounds.py

All are in C major, mostly pentatonic, so that any two can overlap. `land-3.wav` is the third
take of `land`.
"""

import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Sound = NDArray[np.float64]

FOLDER = Path(__file__).parent.parent / "resources" / "sounds"
RATE = 48_000
MAX_PEAK = 0.5  # Two may meet at their peaks without clipping.

# Loudness in dB below full scale: the more often a sound is heard, the softer it is.
FAINT, SOFT, CLEAR, GRAND = -27, -23, -19, -16.5

PENTATONIC = ("C4", "D4", "E4", "G4", "A4", "C5", "D5", "E5", "G5", "A5", "C6", "D6", "E6", "G6")


def hertz(note: str) -> float:
    semitones = "C D EF G A B".index(note[0]) + 12 * (int(note[1]) - 4) - 9
    return 440 * 2 ** (semitones / 12)


def times(seconds: float) -> Sound:
    return np.arange(round(seconds * RATE)) / RATE


def faded(sound: Sound, attack: float, release: float) -> Sound:
    """Starts and ends at rest, since a step would click."""
    t = np.arange(len(sound)) / RATE
    ramps = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return sound * np.sin(ramps * np.pi / 2) ** 2


def mix(*parts: tuple[float, Sound]) -> Sound:
    """The sum of sounds, each given with its starting time."""
    mixed = np.zeros(max(round(at * RATE) + len(part) for at, part in parts))
    for at, part in parts:
        mixed[round(at * RATE) :][: len(part)] += part
    return mixed


def sequence(notes: Iterable[Sound], step: float) -> Sound:
    return mix(*((index * step, note) for index, note in enumerate(notes)))


def fft_size(least: int) -> int:
    """A power of two, for which a Fourier transform is fastest."""
    return 1 << least.bit_length()


def band_pass(sound: Sound, low: float, high: float) -> Sound:
    """Keeps what lies between two frequencies, with gentle slopes."""
    size = fft_size(len(sound) + RATE // 10)
    frequency = np.fft.rfftfreq(size, 1 / RATE) + 1e-9
    gain = 1 / np.sqrt((1 + (low / frequency) ** 4) * (1 + (frequency / high) ** 6))
    return np.fft.irfft(np.fft.rfft(sound, size) * gain)[: len(sound)]


def noise(seconds: float, seed: int) -> Sound:
    # The legacy generator is the one that NumPy promises never to change.
    return np.random.RandomState(seed).standard_normal(round(seconds * RATE))


# Instruments


def struck(pitch: float, ring: float, partials: Iterable[tuple[float, float, float]]) -> Sound:
    """A bar or a bell. A partial is its ratio to the pitch, its strength and its share of ring."""
    t = times(5 * ring)
    tone = sum(
        strength * np.sin(2 * np.pi * pitch * ratio * t) * np.exp(-t / (ring * share))
        for ratio, strength, share in partials
        if pitch * ratio < 11_000
    )
    return faded(tone, 0.003, ring)


def marimba(note: str, ring: float = 0.11) -> Sound:
    return struck(hertz(note), ring, [(1, 1, 1), (2, 0.1, 0.6), (4, 0.3, 0.25), (9.9, 0.06, 0.1)])


def chime(note: str, ring: float = 0.2) -> Sound:
    partials = [(1, 0.8, 1), (1.003, 0.2, 1), (2, 0.16, 0.5), (2.76, 0.14, 0.3), (5.4, 0.05, 0.12)]
    return struck(hertz(note), ring, partials)


def bell(note: str, ring: float = 0.22) -> Sound:
    """A counter bell."""
    partials = [(1, 0.7, 1), (1.005, 0.3, 1), (2.4, 0.3, 0.5), (4.1, 0.12, 0.25), (6.3, 0.05, 0.1)]
    return struck(hertz(note), ring, partials)


def thud(pitch: float) -> Sound:
    """A padded drum, with overtones that a phone's speaker can play."""
    return mix((0, bubble(pitch * 1.7, pitch, 0.14)), (0, 0.5 * knock(pitch * 3.5)))


def snare(seed: int) -> Sound:
    rattle = band_pass(noise(0.09, seed), 900, 5000) * np.exp(-times(0.09) / 0.022)
    return mix((0, faded(rattle, 0.002, 0.02)), (0, 0.6 * knock(230)))


def knock(pitch: float) -> Sound:
    """Resin on wood."""
    return struck(pitch, 0.018, [(1, 1, 1), (1.58, 0.5, 0.7), (2.41, 0.3, 0.45), (3.7, 0.14, 0.3)])


def glide(start: float, end: float, seconds: float, wobble: float = 0) -> Sound:
    t = times(seconds)
    pitch = start * (end / start) ** (t / seconds) * (1 + wobble * np.sin(2 * np.pi * 13 * t))
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return np.sin(phase) + 0.12 * np.sin(2 * phase)


def bubble(start: float, end: float, seconds: float = 0.09) -> Sound:
    fading = np.exp(-2.5 * times(seconds) / seconds)
    return faded(glide(start, end, seconds) * fading, 0.004, seconds / 2)


def whistle(start: str, end: str, seconds: float) -> Sound:
    return faded(glide(hertz(start), hertz(end), seconds, 0.012), seconds / 4, seconds / 2)


def horn(notes: str, seconds: float) -> Sound:
    """A chord on a toy trumpet, which brightens as it is blown."""
    t = times(seconds)
    vibrato = 1 + 0.006 * np.sin(2 * np.pi * 6 * t) * np.minimum(t / 0.3, 1)
    phase = 2 * np.pi * np.cumsum(vibrato) / RATE
    bright = 0.3 + 0.32 * np.minimum(t / 0.04, 1) * np.exp(-t / 1.5)
    pitches = [hertz(note) for note in notes.split()]
    tone = sum(bright**k * np.sin((k + 1) * pitch * phase) for pitch in pitches for k in range(9))
    return faded(tone * np.exp(-t / 1.2) / len(pitches), 0.015, seconds * 0.45)


def sparkle(count: int, step: float, seed: int) -> Sound:
    notes = np.random.RandomState(seed).choice(["C7", "D7", "E7", "G7", "A6", "G6"], count)
    return sequence((chime(note, 0.06) * 0.9**index for index, note in enumerate(notes)), step)


def swish(seconds: float, low: float, high: float, seed: int) -> Sound:
    """Air or water, from dull to bright."""
    hiss, rise = noise(seconds, seed), times(seconds) / seconds
    dull, bright = band_pass(hiss, low, 2 * low), band_pass(hiss, high / 2, high)
    swept = dull / dull.std() * (1 - rise) + bright / bright.std() * rise
    return faded(swept * 0.3, seconds * 0.6, seconds * 0.4)


def crinkle(seconds: float, first: float, last: float, seed: int) -> Sound:
    """Foil: tiny creases, at a rate a second that goes from `first` to `last`."""
    chance = np.random.RandomState(seed)
    rate = np.linspace(first, last, round(seconds * RATE))
    creases = (chance.random_sample(len(rate)) < rate / RATE) * chance.uniform(0.4, 1, len(rate))
    flutter = np.convolve(creases, np.exp(-times(0.012) / 0.002))[: len(rate)]
    foil = band_pass(np.tanh(flutter * 1.5) * noise(seconds, seed + 1), 1100, 5200)
    return faded(foil, seconds / 5, seconds / 5)


def with_reverb(sound: Sound, seconds: float = 0.45, share: float = 0.2) -> Sound:
    echo = band_pass(noise(seconds, 7), 400, 4500) * np.exp(-6 * times(seconds) / seconds)
    size = fft_size(len(sound) + len(echo))
    wet = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))[: len(sound) + len(echo)]
    return mix((0, sound), (0.014, wet * share / np.linalg.norm(echo)))


# The effects: each has a name, a loudness and its takes.

Effect = tuple[str, float, list[Sound]]


def _tear(seed: int) -> Sound:
    """Two shakes, then the rip."""
    shakes = sequence((crinkle(0.07, 250, 250, seed + 2 * shake) for shake in (1, 2)), 0.085)
    return mix((0, 0.5 * shakes), (0.18, crinkle(0.2, 250, 1100, seed)))


def _land(note: str) -> Sound:
    return mix((0, marimba(note, 0.055)), (0, 0.45 * knock(980)), (0, 0.4 * bubble(260, 140)))


def _pair(step: int) -> Sound:
    low, high = PENTATONIC[8 + step], PENTATONIC[10 + step]
    bump = mix((0, 0.8 * knock(1250)), (0, 0.7 * bubble(330, 700)))
    return with_reverb(mix((0, bump), (0.02, 0.7 * chime(low, 0.07)), (0.09, bell(high, 0.15))))


def _turtle_match() -> Iterator[Effect]:
    yield "tear", FAINT, [_tear(seed) for seed in (10, 20, 30)]
    yield "pop", FAINT, [bubble(low, low * 2.6) for low in (380, 430, 400)]
    # A note for each cell, so that a table climbs the scale as it fills.
    yield "land", SOFT, [_land(note) for note in PENTATONIC[1:10]]
    yield "pair", CLEAR, [_pair(step) for step in range(4)]
    wish = sequence((chime(note, 0.12) for note in ("E6", "G6", "A6", "C7")), 0.055)
    lucky = mix(
        (0, wish),
        (0, 0.6 * marimba("C5")),
        (0.165, 0.6 * bell("C7")),
        (0.22, 0.3 * sparkle(4, 0.06, 1)),
    )
    yield "lucky", CLEAR, [with_reverb(lucky)]
    harp = sequence(
        (chime(note, 0.22) for note in ("A4", "E5", "A5", "B5", "E6", "G6", "B6")), 0.07
    )
    found = mix(*((0.012 * n, chime(note, 0.3)) for n, note in enumerate(("F5", "A5", "C6", "E6"))))
    hidden = mix((0, 0.7 * harp), (0.56, 0.7 * found), (0.62, 0.35 * sparkle(9, 0.075, 2)))
    yield "hidden", GRAND, [with_reverb(hidden, 0.8, 0.3)]
    three = sequence((marimba(note) for note in ("C5", "E5", "G5")), 0.11)
    held = mix((0, 1.2 * horn("E5 G5 C6", 0.6)), (0, 0.5 * chime("C6")))
    beam = 0.3 * swish(0.36, 500, 5000, 3)
    line = mix((0, three), (0, beam), (0.36, held), (0.5, 0.3 * sparkle(5, 0.08, 3)))
    yield "line", GRAND, [with_reverb(line)]
    yield "family", GRAND, [with_reverb(_fanfare(), 0.7)]
    drops = sequence((bubble(hertz(note), hertz(note) * 1.5) for note in PENTATONIC[3:12]), 0.052)
    clean = sequence((chime(note, 0.24) for note in ("G5", "C6", "E6", "G6")), 0.025)
    clear = mix((0, 0.7 * swish(0.7, 300, 3800, 4)), (0.05, drops), (0.56, 0.65 * clean))
    yield "clear", GRAND, [with_reverb(clear, 0.6)]


def _fanfare() -> Sound:
    nine = sequence((marimba(note, 0.07) for note in PENTATONIC[2:11]), 0.055)
    calls = sequence([horn("C5 E5 G5", 0.11)] * 3, 0.125)
    bass = sequence((marimba(note, 0.15) for note in ("C4", "F4", "G4", "C4")), 0.27)
    return mix(
        (0, 0.6 * nine),
        (0.52, calls),
        (0.90, horn("C5 F5 A5", 0.26)),
        (1.17, horn("D5 G5 B5", 0.26)),
        (1.44, 1.3 * horn("C5 E5 G5 C6", 0.95)),
        (0.63, 0.45 * bass),
        (1.44, 0.3 * sparkle(12, 0.07, 5)),
    )


def _orders() -> Iterator[Effect]:
    doorbell = sequence(
        (mix((0, chime(n, 0.16)), (0, 0.5 * marimba(n))) for n in ("G5", "E5")), 0.2
    )
    yield "enter", CLEAR - 2, [with_reverb(doorbell)]
    bags = sequence((bubble(low, low * 1.8) for low in (330, 415, 495)), 0.075)
    more = mix((0, bags), (0, 0.25 * crinkle(0.22, 200, 200, 40)), (0.24, 0.7 * chime("G5", 0.12)))
    yield "top_up", CLEAR - 2, [with_reverb(more)]
    yield "undo", SOFT - 2, [mix((0, whistle("A5", "C5", 0.17)), (0.14, 0.6 * knock(520)))]
    tune = sequence((marimba(note) for note in ("G5", "E5", "G5", "A5", "B5")), 0.105)
    home = mix((0, chime("C6", 0.26)), *((0, 0.4 * marimba(n, 0.2)) for n in ("C4", "G4", "E5")))
    yield "finish", CLEAR + 1, [with_reverb(mix((0, 0.8 * tune), (0.55, home)), 0.6)]
    free = sequence((marimba(note, 0.08) for note in ("C5", "G5")), 0.08)
    yield "free", CLEAR - 2, [with_reverb(mix((0, bags), (0.1, free), (0.28, 0.7 * bell("E6"))))]
    steps = sequence((marimba(note, 0.09) for note in ("G4", "C5", "E5")), 0.1)
    yield "minimum", CLEAR - 2, [with_reverb(mix((0, steps), (0.3, 0.7 * chime("G5"))))]
    tada = mix((0, horn("D5 G5", 0.11)), (0.14, 1.2 * horn("E5 G5 C6", 0.55)), (0.14, bell("C6")))
    yield "prize", GRAND, [with_reverb(mix((0, tada), (0.25, 0.3 * sparkle(6, 0.07, 9))))]
    rising = sequence((horn(note, 0.12) for note in ("G4", "C5", "E5")), 0.11)
    record = mix((0, rising), (0.33, horn("C5 E5 G5", 0.6)), (0.35, 0.3 * sparkle(8, 0.07, 10)))
    yield "record", GRAND, [with_reverb(record, 0.6)]
    yield "thanks", SOFT - 2, [with_reverb(sequence((chime(n, 0.1) for n in ("C6", "G6")), 0.09))]
    yield "ask", CLEAR, [with_reverb(sequence((chime(n, 0.14) for n in ("A5", "E5", "A5")), 0.15))]
    yield "message", FAINT, [mix((0, bubble(600, 900)), (0.03, 0.4 * chime("A5", 0.05)))]


def _suspense() -> Iterator[Effect]:
    """None of these resolves, because each sounds the same whatever is in the bag."""
    yield "seal", CLEAR - 2, [with_reverb(mix((0, thud(150)), (0.1, 0.2 * chime("G5", 0.14))))]
    yield "stamp", CLEAR - 1, [with_reverb(mix((0, thud(190)), (0, 0.3 * snare(50))))]
    dealt = sequence((crinkle(0.04, 700, 700, 60 + 2 * n) for n in range(9)), 0.038)
    yield "fan", FAINT, [mix((0, dealt), (0, 0.25 * swish(0.34, 600, 4000, 11)))]
    strokes = ((0.3 + 0.7 * n / 25) * (1 - 0.2 * (n % 2)) * snare(100 + n) for n in range(26))
    yield "roll", SOFT, [with_reverb(sequence(strokes, 0.044), 0.25)]
    heartbeat = mix((0, thud(130)), (0.17, 0.7 * thud(150)))
    yield "last_pack", SOFT + 2, [sequence([heartbeat] * 2, 0.58)]


def _stack() -> Iterator[Effect]:
    lifts = [mix((0, knock(low * 2)), (0.004, bubble(low, low * 1.6))) for low in (440, 490, 465)]
    yield "take", SOFT - 1, lifts
    pops = sequence(
        (bubble(hertz(note) * 0.8, hertz(note) * 1.3) for note in ("C5", "E5", "G5")), 0.06
    )
    yield "triple", CLEAR, [with_reverb(mix((0, pops), (0.17, 0.7 * chime("C6", 0.12))))]
    climb = sequence((marimba(note) for note in ("G4", "C5", "E5", "G5", "E5", "G5")), 0.1)
    cheer = mix((0, 1.5 * horn("C5 E5 G5 C6", 0.8)), (0.05, 0.35 * sparkle(9, 0.07, 6)))
    yield "win", GRAND, [with_reverb(mix((0, 0.8 * climb), (0.64, cheer)), 0.6)]
    sigh = sequence((marimba(note, 0.13) for note in ("E5", "D5", "B4")), 0.2)
    yield "lose", CLEAR - 1, [with_reverb(mix((0, sigh), (0.6, 0.55 * whistle("A4", "E4", 0.55))))]
    wand = mix((0, 0.5 * whistle("G5", "G6", 0.2)), (0.15, 0.6 * sparkle(4, 0.05, 8)))
    yield "help", SOFT + 1, [with_reverb(wand)]


# Mastering


def loudness(sound: Sound) -> float:
    """Decibels over the loudest 200 ms, with the treble weighted up as the ear does."""
    heard = band_pass(sound, 80, 16_000) + 0.6 * band_pass(sound, 1700, 16_000)
    window = RATE // 5
    energy = np.cumsum(np.pad(heard, window) ** 2)
    return float(10 * np.log10((energy[window:] - energy[:-window]).max() / window))


def mastered(sound: Sound, level: float) -> NDArray[np.int16]:
    sound = band_pass(np.pad(sound, RATE // 500), 70, 12_000)
    sound *= min(10 ** ((level - loudness(sound)) / 20), MAX_PEAK / np.abs(sound).max())
    audible = sound[: np.flatnonzero(np.abs(sound) > 0.001)[-1]]
    return np.round(faded(audible, 0.002, 0.02) * 32767).astype("<i2")


def effects() -> dict[str, NDArray[np.int16]]:
    """The samples of each file, by its name."""
    return {
        f"{name}-{number}.wav": mastered(take, level)
        for name, level, takes in (*_turtle_match(), *_orders(), *_suspense(), *_stack())
        for number, take in enumerate(takes, 1)
    }


def main() -> None:
    for old in FOLDER.glob("*.wav"):
        old.unlink()
    for name, samples in effects().items():
        with wave.open(str(FOLDER / name), "wb") as file:
            file.setparams((1, 2, RATE, len(samples), "NONE", ""))
            file.writeframes(samples.tobytes())


if __name__ == "__main__":
    main()
