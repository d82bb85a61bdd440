"""Prints random expressions with the values that Python gives them.

    python3 python_cases.py 500 > python_cases.txt

The first line has the positions; each other line an expression, a tab, and its value in each
position, or E for an error. tests.rs holds the compiler to them; set FEWEST_PYTHON_CASES to
the path of a longer list for a soak.
"""

import random
import sys
from collections.abc import Callable
from typing import Any

POSITIONS = 12
rng = random.Random(1)


def pick(depth: int, leaves: list[str], forms: list[str], bound: str) -> str:
    """Fills a form: I is an integer, L a list, V a list of no fixed length, N a name, M a list of
    names, and the same in lower case after `~` may use the loop variable `v`."""
    if depth <= 0 or rng.random() < 0.15:
        return rng.choice(leaves)
    makers: dict[str, Callable[[int, str], str]] = {
        "I": integer,
        "L": integers,
        "V": varying,
        "N": name,
        "M": names,
    }
    form, text = rng.choice(forms), ""
    while form:
        if form[0] == "~":
            text, form = text + makers[form[1].upper()](depth - 1, "v"), form[2:]
        elif form[0] in makers:
            text, form = text + makers[form[0]](depth - 1, bound), form[1:]
        elif form[0] == "?":
            text, form = text + rng.choice(["==", "!=", "<", "<=", ">", ">="]), form[1:]
        else:
            text, form = text + form[0], form[1:]
    return f"({text})"


def integer(depth: int, bound: str) -> str:
    leaves = ["x", "y", "p[0]", "0", "1", "2", "-1", "3", "True", *(bound * 4)]
    forms = """I + I * I; I - I - I; I // I; I % I; -I; I ? I; I ? I ? I; I and I; I or I and I;
        not I; not I ? I; I if I else I; I if L else I if N else I; L[I]; L[-1]; L[0]; I in L;
        I not in L; abs(I); len(L); len(M); len(N); sum(L); sum(L, I); max(L); min(L); max(I, I);
        min(I, I, I); any(L); all(L); any(~i for v in L); all(~i for v in L if ~i);
        all([~i for v in L]); sum(~i for v in L); V ? L; L == V; N ? N; N in M; N in N; not L;
        int(N); int(I); s == M; sum(a * b for a, b in [[I, I], [I, I]]); V in [L, L];
        any(c == N for c in M); not (L and I); len(L or L)"""
    choices = [form.strip() for form in forms.split(";")]
    return pick(depth, leaves, choices, bound)


def integers(depth: int, bound: str) -> str:
    forms = """[I, I]; [I]; L + L; L * (I % 3); L[I:]; L[:I]; L[I:I]; L[::-1]; L[I:I:-1]; L[::2];
        L[I::I % 4 - 2]; range(I % 4); range(I % 4, I % 5); range(I % 5, -1, -2);
        range(0, 3, I % 3); [~i for v in L]; [~i for v in L if ~i]; L if I else L; list(L);
        [u for v in L for u in ~l]; [L, L][I]; sum([L, L], []); L or L; V"""
    choices = [form.strip() for form in forms.split(";")]
    return pick(depth, ["p", "t", "q", "[]", "[2, 0, 1]"], choices, bound)


def varying(depth: int, bound: str) -> str:
    return pick(depth, ["t", "q"], ["[v for v in L if ~i]", "t + L", "q[I:]"], bound)


def name(depth: int, bound: str) -> str:
    forms = ["M[I]", "M[-1]", "N + N", "N[I]", "N[I % 3:]", "N[::-1]", "N if I else N"]
    forms += ["N * (I % 3)", "N or N", "max(N, N)"]
    return pick(depth, ["w", "'a'", "'12'", "''", "s[0]"], forms, bound)


def names(depth: int, bound: str) -> str:
    forms = ["[N, N]", "M + M", "M[I:]", "M[::-1]", "[c for c in M if c != N]", "list(N)"]
    return pick(depth, ["s"], forms, bound)


def position() -> list[int]:
    """The variables of tests.rs: x, y, w, p, t, and the places of s and q from the top."""
    sizes = [5, 3, 3, 3, 3, 3, 2, 2, 2]
    values = [rng.randrange(size) for size in sizes]
    for _ in "sq":
        height = rng.randrange(4)
        values += [rng.randint(1, 2) if depth < height else 0 for depth in range(3)]
    return values


def scope(values: list[int]) -> dict[str, Any]:
    def or_zero(extreme: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *of: extreme(of[0] if len(of) == 1 else of, default=0)

    return {
        "x": values[0] - 2,
        "y": values[1],
        "w": ["a", "b", "12"][values[2]],
        "p": values[3:6],
        "t": [3 - index for index in range(3) if values[6 + index]],
        "s": [" ab"[held] for held in reversed(values[9:12]) if held],
        "q": [held for held in reversed(values[12:15]) if held],
        "range": lambda *bounds: list(range(*bounds)),
        "max": or_zero(max),
        "min": or_zero(min),
    }


def value(expression: str, values: list[int]) -> str:
    try:
        return str(int(eval(expression, scope(values))))
    except (ZeroDivisionError, IndexError, ValueError):
        return "E"


def main() -> None:
    positions = [position() for _ in range(POSITIONS)]
    print(" ".join(",".join(map(str, values)) for values in positions))
    left = int(sys.argv[1])
    while left:
        expression = integer(rng.choice([1, 2, 2, 3, 3, 4]), "")
        results = [value(expression, values) for values in positions]
        if len(set(results)) > 1 and len(expression) > 6:
            print(expression, " ".join(results), sep="\t")
            left -= 1


if __name__ == "__main__":
    main()
