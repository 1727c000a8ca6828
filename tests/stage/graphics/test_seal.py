from turtlebox.game.draws import seal_of
from turtlebox.stage.graphics.seal import seal_svg

SEAL = seal_of("5a" * 32)


def test_each_of_the_first_24_digits_bears_on_the_picture_and_no_other():
    for place in range(64):
        pictures = {seal_svg(SEAL[:place] + digit + SEAL[place + 1 :]) for digit in "0f"}
        assert len(pictures) == (2 if place < 24 else 1)
