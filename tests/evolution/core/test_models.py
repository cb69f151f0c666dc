from evolution import Settings


def test_a_model_is_built_without_the_callers_local_names(monkeypatch):
    """Reading them inside a comprehension crashes Python 3.13.0."""

    class Late(Settings):
        size: int = 1

    def refuse(**_):
        raise AssertionError("the caller's frame was read")

    monkeypatch.setattr("pydantic._internal._typing_extra.parent_frame_namespace", refuse)
    assert [Late(size=size).size for size in (2, 3)] == [2, 3]
