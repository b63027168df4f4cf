import pytest

WHOLE = "date,text,user\n2021-06-01,uno,ana\n2021-06-02,dos palabras,berta\n2021-06-13,tres,carla\n"
CUTS = [WHOLE[: WHOLE.index("rta")], WHOLE[: WHOLE.index("\n2021-06-13")]]


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("cut_first", [True, False])
def test_a_copy_cut_inside_a_row_leaves_no_half_post_beside_the_whole_file(new_store, cut, cut_first):
    store, sound = new_store(), new_store()
    files = [(cut, "tuits.csv"), (WHOLE, "tuits (1).csv")]
    for content, name in (files if cut_first else files[::-1]) * 2:
        assert not store.load(content, name).refused
    sound.load(WHOLE)
    assert store.posts() == sound.posts()


def test_a_file_that_starts_with_all_the_lines_of_another_does_not_take_its_options(store):
    store.load(WHOLE, "june.csv", collection="junio")
    store.load(WHOLE + "2021-07-01,cuatro,dora\n", "all.csv")
    assert store.sql("select collection from posts where text = 'cuatro'") == [("files",)]


def test_a_short_file_with_the_same_header_is_no_cut_copy(store):
    store.load(WHOLE)
    assert store.load("date,text,user\n2021-06-01,otro,ana", "other.csv").new == 1
