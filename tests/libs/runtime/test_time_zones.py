import pytest

from paigow_runtime.time_zones import time_zone


@pytest.mark.parametrize(
    ("typed", "key"),
    [(" asia/ho chi  MINH ", "Asia/Ho_Chi_Minh"), ("utc", "UTC"), ("", "UTC")],
)
def test_a_zone_is_read_as_people_type_it(typed, key):
    assert time_zone(typed).key == key


@pytest.mark.parametrize("typed", ["Asia", "Hanoi", "localtime", "../zones", "+07:00", "UTC\0"])
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(ValueError, match="such as Asia/Ho_Chi_Minh"):
        time_zone(typed)
