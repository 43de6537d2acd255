"""Names in files that are not Unicode. Python's codecs write the files."""

import pytest
from support.helpers import write
from support.roster_reading import Fault, faults, read, refused

import analyzer

NOT_WESTERN = [
    ("cp1250", "Łukasz Paweł Małgorzata"),
    ("mac_roman", "Jürgen Renée"),
    ("mac_roman", "François Søren"),
    ("cp932", "サムライ 忍者"),
    ("cp932", "山田 佐藤"),
    ("cp1251", "Иван Пётр"),
    ("gbk", "张三 李四"),
    ("cp1253", "Νίκος Γιώργος"),
    ("cp949", "홍길동 철수"),
    *(("cp1250", name) for name in ("Dvořák", "Jiří", "Čech", "Győző", "Węgrzyn", "Kovačić", "Żaneta")),
    *(("mac_roman", name) for name in ("Björn", "José", "Iñigo", "Zoë")),
    *[("cp932", "侍"), ("cp1251", "Ян"), ("gbk", "武松"), ("gbk", "王")],
]
WESTERN = (
    "Jürgen Renée Søren Åse Iñigo Þórður Conceição Simões Zoë Œil Loïc Väinö Niccolò Straße Šárka Hélène Éowyn Nazgûl "
    "Sigurð Inês Håkon “Mad” O’Hara Maud† ¡Olé! Jean–Luc Nº5 £5"
)


def gang(names, encoding, name="gang.csv"):
    return write(name, ("name,fightin,body\n" + "".join(f"{one},3,3\n" for one in names.split())).encode(encoding))


@pytest.mark.parametrize(("encoding", "names"), NOT_WESTERN)
@pytest.mark.slow
def test_another_encoding_is_read_once_it_is_named(cli, encoding, names):
    assert "--encoding" in cli("roster", gang(names, encoding)).err
    got = read(gang(names, encoding), encoding=encoding)
    assert (list(got.table["name"]), got.notes) == (names.split(), "")


@pytest.mark.parametrize("name", [*WESTERN.split(), "Ûrgøth"])
def test_windows_1252_is_read_with_one_line_that_says_so(name):
    got = read(gang(name, "cp1252"))
    (note,) = got.notes.splitlines()
    assert list(got.table["name"]) == [name]
    assert "Windows-1252" in note and "--encoding" in note
    assert read(gang(name, "cp1252"), encoding="cp1252").notes == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("names", ["Rat", WESTERN, "Иван", "侍", "Jiří 🙂"])
def test_unicode_is_read_with_no_note(encoding, names):
    got = read(gang(names, encoding))
    assert (list(got.table["name"]), got.notes) == (names.split(), "")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file(encoding):
    names = " ".join([*(f"Ganger-{'x' * 200}-{number}" for number in range(1500)), "Zoë"])
    assert read(gang(names, encoding)).table["name"].iloc[-1] == "Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\x1a", "\0" * 40, "\x1a" + "\0" * 100])
def test_padding_at_the_end_of_a_file(encoding, end):
    assert read(write("gang.csv", f"name,F\nZoë,4\n{end}".encode(encoding))).rows("name", "fightin") == [["Zoë", 4]]


def test_a_file_that_is_only_partly_utf_8_shows_the_garbled_name():
    mixed = write("gang.csv", "name,fightin\nJürgen,2\n".encode() + "Renée,3\n".encode("cp1252"))
    assert "'JÃ¼rgen'" in read(mixed).notes


def test_the_encoding_is_named_in_the_shell(cli):
    czech, unicode = gang("Jiří", "cp1250"), gang("Иван", "utf-8", "other.csv")
    assert cli("roster", czech, "--encoding", "windows-1250", "--format", "json").rows[0]["name"] == "Jiří"
    ran = cli("duel", "Jiří", "Иван", "--exact", "--roster", czech, "--roster", unicode, "--encoding", "cp1250")
    assert (ran.status, ran.err) == (0, "")


def test_the_encoding_is_named_in_python():
    assert analyzer.duel("Jiří", "F3", roster=gang("Jiří", "cp1250"), encoding="cp1250", exact=True).a_victory == 0.5


def test_a_config_names_its_own_encoding_and_that_of_its_rosters():
    gang("Jiří", "cp1250")
    config = write("balance.toml", 'encoding = "cp1250"\nroster = "gang.csv"\n[fighters."Čech"]\n'.encode("cp1250"))
    loaded = analyzer.load(config, gang("Ян", "cp1251", "other.csv"), encoding="cp1251")
    assert {one.name for one in loaded.rosters["duel"]} == {"Jiří", "Čech", "Ян"}


@pytest.mark.parametrize("name", ["klingon", "base64", 1250, "", "cp\0"])
def test_an_unknown_encoding(name):
    assert "cp1252" in refused(gang("Rat", "ascii"), encoding=name).advice


def test_a_wrong_encoding_names_the_place():
    assert faults(gang("Jiří", "cp1250"), encoding="ascii") == [Fault(2)]
    config = write("balance.toml", 'format = 1\nencoding = "klingon"\n')
    error = refused(gang("Rat", "ascii"), config=config)
    assert (error.file, error.line) == ("balance.toml", 2)
