import pytest

from analyzer.questions.search import Search, first_change


@pytest.mark.parametrize("stride", [1, 2, 10])
def test_the_first_change_is_found_wherever_it_is(stride):
    for answer in range(1, 200):
        assert first_change(lambda steps, answer=answer: steps >= answer, stride=stride) == answer


def tried_by(search, answer):
    tried = []
    while not search.done:
        tried.append(search.next_steps)
        search.learn(search.next_steps >= answer)
    return tried


def test_strides_grow_and_are_then_halved():
    assert tried_by(Search(), answer=9) == [1, 2, 4, 7, 11, 9, 8]


def test_a_search_tries_its_limit_and_stops_there():
    search = Search(most_steps=25, stride=10, grows=False)
    assert tried_by(search, answer=26) == [10, 20, 25] and search.changed_at is None
