import pytest

from toddle.sensors import sentences

PAIRS = [("I'm here.", "Je suis là."), ('Say "yes", Tom!', "Dis « oui », Tom !")]
CLEAN = "".join(f"{a}\t{b}\n" for a, b in PAIRS)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "English\tFrench\n" + CLEAN.replace('Say "yes", Tom!', '"Say ""yes"", Tom!"'),
        "".join(f"{n}\t{a}\t{n + 7}\t{b}\tCC-BY 2.0\n" for n, (a, b) in enumerate(PAIRS)),
        "English words/sentences\tFrench words/sentences\n" + CLEAN,
        "id\tsentence_en\tKlingon\n" + CLEAN,
        CLEAN.replace("I'm here.\tJe suis là.", '"I\'m\nhere."\t"Je\r\nsuis là."'),
        CLEAN.replace("'", "’").replace("à", "a\u0300"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, text):
    (tmp_path / "a.tsv").write_bytes(text.encode())
    assert sentences.pairs(tmp_path / "a.tsv") == [tuple(map(sentences.words, it)) for it in PAIRS]


@pytest.mark.parametrize(
    "pairs",
    [
        [("Hello", "Bonjour"), *PAIRS],
        [("English.", "Anglais."), *PAIRS],
        [('"Who?" "Me."', '"Qui ?" "Moi."'), *PAIRS],
        [('"Come in.', "Entre."), ("A 12", 'Un 12"'), *PAIRS],
    ],
)
@pytest.mark.parametrize("heading", ["", "English\tFrench\n"])
def test_short_first_pairs_and_quotes_in_the_text_are_kept(tmp_path, heading, pairs):
    (tmp_path / "a.tsv").write_bytes((heading + "\n".join(map("\t".join, pairs))).encode())
    assert sentences.pairs(tmp_path / "a.tsv") == [tuple(map(sentences.words, it)) for it in pairs]
