"""Cards, drawing rules, coups, odds, bets and roads. Pure."""
