"""Strategies for files that are nearly right, which reach further into a reader than noise."""

from hypothesis import strategies as st

ODD_VALUES = [
    *(None, True, -1, 0, 3, 10**30, 0.5, float("nan"), float("inf")),
    *("", "gold", "manual", "#fff", "\ud800", "{x}", "0" * 64, "x" * 5000),
    *([], [None], [[0]] * 99, {}, {"\ud800": 1}, {"id": {}}),
]


@st.composite
def spliced(draw, data):
    """`data` with a few stretches replaced."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        filler = st.binary(max_size=4) | st.text('[]{}"=.,:#\\\n-019eu', max_size=5).map(str.encode)
        data = data[:start] + draw(filler) + data[start + draw(st.integers(0, 12)) :]
    return data


def places(value, path=()):
    """The path of everything inside a parsed document."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def changed(document, path, value):
    """A copy of `document` with `value` at `path`."""
    if not path:
        return value
    copy = document.copy()
    copy[path[0]] = changed(document[path[0]], path[1:], value) if path[1:] else value
    return copy
