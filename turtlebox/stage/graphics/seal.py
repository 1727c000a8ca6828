"""The wax seal: a picture that follows from a seal's first 24 digits.

The checking page draws the same picture in JavaScript, and buyers compare it with old recordings,
so it must never change.
"""

DIGITS = 24

# Each wax's colour, its shadow and its highlight.
_WAXES = (
    ("#d42a35", "#8a101c", "#ffb3a8"),
    ("#e8741a", "#9a4208", "#ffdcae"),
    ("#c99a12", "#7d5a05", "#fff2b0"),
    ("#2f9e57", "#135c2e", "#c4f5c8"),
    ("#14999e", "#08585e", "#baf5f0"),
    ("#2f62d8", "#15338a", "#c2dcff"),
    ("#8442cc", "#4a1c80", "#e6ccff"),
    ("#e0508f", "#92204f", "#ffd6e8"),
)
# Each points up from the centre, and is repeated around it.
_PETALS = (
    "M0-10C-19-24-10-44 0-44C10-44 19-24 0-10Z",  # Round
    "M0-11L-10-28L0-46L10-28Z",  # Diamond
    "M0-15C-24-34-9-50 0-38C9-50 24-34 0-15Z",  # Heart
    "M-4-13V-44H4V-13Z",  # Bar
    "M0-44A10 10 0 1 0 0-24A10 10 0 1 0 0-44Z",  # Dot
    "M0-12L-13-41H13Z",  # Wedge
    "M-2-12Q-22-34 8-45Q-4-30 8-14Z",  # Swirl
    "M0-46L12-28H4V-13H-4V-28H-12Z",  # Arrow
)


def seal_svg(seal: str) -> str:
    """Digit 0 picks the wax, 1 and 2 the emblem, 3 to 11 the edge, and 12 to 23 the beads."""
    digits = [int(digit, 16) for digit in seal[:DIGITS]]
    wax, dark, light = _WAXES[digits[0] % 8]
    petals = (3, 4, 5, 6)[digits[1] % 4]
    edge = "".join(
        f'<circle cy="-56" r="{32 + digit // 2}" transform="rotate({40 * index})"/>'
        for index, digit in enumerate(digits[3:12])
    )
    emblem = '<circle r="6"/>' + "".join(
        f'<path d="{_PETALS[digits[2] % 8]}" transform="rotate({360 // petals * index})"/>'
        for index in range(petals)
    )
    emblem += "".join(
        f'<circle cy="-56" r="{5 if digit > 7 else 2}" transform="rotate({30 * index})"/>'
        for index, digit in enumerate(digits[12:])
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">'
        f'<g fill="{dark}" transform="translate(0 4)">{edge}</g>'
        f'<g fill="{wax}">{edge}<circle r="70"/></g>'
        f'<circle cy="2" r="69" fill="none" stroke="{light}" stroke-opacity=".5" stroke-width="4"/>'
        f'<circle r="68" fill="{dark}" fill-opacity=".3" stroke="{dark}" stroke-width="4"/>'
        f'<g fill="{dark}" transform="translate(0 3)">{emblem}</g>'
        f'<g fill="{light}">{emblem}</g></svg>'
    )
