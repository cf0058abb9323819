"""The rules as the regulations word them, written apart from the product's."""


def value(card):
    return {"A": 1, "T": 0, "J": 0, "Q": 0, "K": 0}.get(card[0]) if card[0].isalpha() else int(card[0])


def points(cards):
    return sum(map(value, cards)) % 10


def banker_draws(banker, third):
    if third is None:
        return banker <= 5
    rows = {3: third != 8, 4: 2 <= third <= 7, 5: 4 <= third <= 7, 6: third in (6, 7), 7: False}
    return rows.get(banker, True)


def winner(player, banker):
    margin = points(player) - points(banker)
    return "player" if margin > 0 else "banker" if margin < 0 else "tie"


def faultless(cards):
    """The words of a trainee who deals these six cards rightly, and the winner."""
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:])
    words = list(cards[:4])
    if max(points(player), points(banker)) < 8:
        third = None
        if points(player) <= 5:
            player.append(rest.pop(0))
            third = value(player[2])
        words.append(player[2] if third is not None else "stand")
        if banker_draws(points(banker), third):
            banker.append(rest.pop(0))
        words.append(banker[2] if len(banker) > 2 else "stand")
    return [*words, winner(player, banker)]
