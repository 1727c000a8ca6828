import pytest

from turtlebox.common.errors import BadInputError
from turtlebox.files.decoding import decode_text

TEXTS = [
    "买家,数量,金额\r\n小玥🐢,10,19.90\r\n联通,1,2.00\r\nSam Lee,20,37.90\r\nAnnabel,5,9.95\r\n",
    'name = "一起拆龟"\n[rewards]\nline = 3\n',
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "gb18030"])
def test_every_encoding_reads_the_same(text, mark, encoding):
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize("text", ["José, ¥19", "Слава", "Ștefan", "cafe\u0301", "Ελένη", "Hương"])
def test_utf8_of_other_languages_is_not_taken_for_chinese(text):
    assert decode_text(text.encode()) == text


def test_padding_and_a_doubled_mark_are_dropped():
    assert decode_text("\ufeff\ufeff红 = 1\n\x1a\0\0".encode()) == "红 = 1\n"
    assert decode_text(b"") == ""


@pytest.mark.parametrize(
    "data",
    [
        "one\nJosé, two".encode("latin-1"),
        "\ufeffone\ntwo".encode("utf-16-le")[:-1],
        "小玥龟龟\n红色".encode() + "红色".encode()[:4],
    ],
)
def test_damage_is_refused_by_line_and_never_read_as_nonsense(data):
    with pytest.raises(BadInputError, match="Line 2 is damaged"):
        decode_text(data)


def test_a_chosen_encoding_is_used_as_it_is():
    assert decode_text("許願".encode("big5"), "big5") == "許願"
    with pytest.raises(BadInputError, match="Line 1 is damaged, or is not in UTF-8"):
        decode_text("許願".encode("big5"), "utf-8")


def test_a_stray_nul_does_not_make_utf16():
    with pytest.raises(BadInputError, match="not a text file"):
        decode_text(b"a, b, c\nd,\0e, f\n")
