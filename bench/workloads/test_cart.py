import pytest


def total(cart):
    return sum(cart["prices"]) - cart["discount"]


def test_discount():
    assert total({"prices": [500]}) == 500


def test_shipping():
    cost = total({"prices": [1000, 50], "discount": 0})
    assert cost == 1000


@pytest.mark.parametrize("price", range(150))
def test_single_item(price):
    assert total({"prices": [price], "discount": 0}) == price
