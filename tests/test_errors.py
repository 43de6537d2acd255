import pickle

import pytest

from analyzer.errors import InputError, TooBig, Where, at, unknown


def test_an_error_has_its_place_and_its_suggestion_as_fields():
    in_file, setting = Where(file="balance.toml", line=7), Where(path="fighters.Maud.weapons")
    with pytest.raises(InputError) as raised, at(in_file), at(setting):
        raise unknown("weapon", "sowrd", ["axe", "sword"])
    error = raised.value
    assert (error.file, error.line, error.column) == ("balance.toml", 7, None)
    assert (error.path, error.suggestion) == ("fighters.Maud.weapons", "sword")
    assert str(error) == "balance.toml, line 7: fighters.Maud.weapons: unknown weapon 'sowrd'; did you mean 'sword'?"


def test_an_error_comes_back_whole_from_a_worker_process():
    error = TooBig("it has too many states").at(Where(path="a.wounds"))
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), back.why, back.path, str(back)) == (TooBig, error.why, "a.wounds", str(error))
