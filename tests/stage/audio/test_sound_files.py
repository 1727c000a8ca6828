"""The effects in resources/sounds."""

import runpy
import wave

import numpy as np
import pytest

from tests.support import ROOT
from turtlebox.control.presentation import SOUNDS
from turtlebox.stage.audio.sounds import takes

FILES = [file for files in takes().values() for file in files]


def samples_of(file):
    with wave.open(str(file)) as sound:
        assert sound.getparams()[:3] == (1, 2, 48_000)
        return np.frombuffer(sound.readframes(sound.getnframes()), "<i2").astype(float)


def decibels(name):
    """Plain power over the loudest 200 ms."""
    energy = np.cumsum(np.pad(samples_of(takes()[name][0]) / 32768, 9600) ** 2)
    return 10 * np.log10((energy[9600:] - energy[:-9600]).max() / 9600)


def test_the_files_are_what_the_script_makes():
    made = runpy.run_path(str(ROOT / "scripts" / "sounds.py"))["effects"]()
    assert sorted(made) == sorted(file.name for file in FILES)
    for file in FILES:
        # Another processor may round the last bit otherwise.
        np.testing.assert_allclose(samples_of(file), made[file.name], atol=1, err_msg=file.name)


def test_every_moment_and_every_move_of_stack_has_a_sound_of_its_own():
    assert {*SOUNDS, "thanks", "message", "record", "take", "triple", "win", "lose", "help"} <= set(
        takes()
    )
    assert len({file.read_bytes() for file in FILES}) == len(FILES)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_no_effect_clips_or_clicks(file):
    samples = samples_of(file)
    assert 2000 < np.abs(samples).max() <= 16_384
    assert np.abs(samples[:10]).max() < 30
    assert np.abs(samples[-10:]).max() < 30
    assert abs(samples.mean()) < 10


def test_the_rarer_a_sound_the_louder_it_is_within_a_narrow_range():
    ladder = [decibels(name) for name in ("tear", "land", "pair", "family")]
    assert ladder == sorted(ladder)
    assert all(-33 < decibels(name) < -15 for name in takes())
