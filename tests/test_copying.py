"""The VM copies on write. Random programs must behave as if every assignment copied at once."""

import copy
import random

import pytest
from harness import butai, write_files

NAMES = "abc"
PRELUDE = """
type Row = Vec<i32>;
type Grid = [Row; 2];
const fn row() -> Row { let mut r = Vec::new(); r.push(0); r.push(0); r }
const START: Grid = [row(); 2];
const fn marked(mut r: Row, n: i32) -> Row { r[0] = n; r }
const fn poke(r: &mut Row, n: i32) -> i32 { r[1] = n; n }
const fn first(g: &mut Grid) -> &mut Row { &mut g[0] }
"""


def statement(rng, n, state):
    """Changes `state` as the statement that it returns should."""
    x, y = rng.choice(NAMES), rng.choice(NAMES)
    i, j, k = (rng.randrange(2) for _ in range(3))
    grid, other = state[x], copy.deepcopy(state[y])
    # `held` refers to a[1] throughout, whatever is assigned to `a`.
    match rng.randrange(11):
        case 0:
            state[x] = other
            return f"{x} = {y};"
        case 1:
            grid[i] = other[j]
            return f"{x}[{i}] = {y}[{j}];"
        case 2:
            grid[i][k] += n
            return f"{x}[{i}][{k}] += {n};"
        case 3:
            grid[i].append(n)
            return f"{x}[{i}].push({n});"
        case 4:
            grid[i] = [n] + other[j][1:]
            return f"{x}[{i}] = marked({y}[{j}], {n});"
        case 5:
            state["a"][1][k] = n
            return f"held[{k}] = {n};"
        case 6:
            grid[i] = list(state["a"][1])
            return f"{x}[{i}] = *held;"
        case 7:
            state[x] = [other[j], list(other[j])]
            return f"{x} = [{y}[{j}]; 2];"
        case 8:
            state[y][j][1] = n
            state[x][i] = other[j]
            return f"{x}[{i}] = ({y}[{j}], poke(&mut {y}[{j}], {n})).0;"
        case 9:
            for item in other:
                state[y][1][0] += item[0] % 5 + 1
            return f"for item in {y} {{ {y}[1][0] += item[0] % 5 + 1; }}"
    state[y][0][k] = n
    state[x] = other
    return f"{{ let kept = || {y}; first(&mut {y}).set({k}, {n}); {x} = kept(); }}"


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(tmp_path, seed):
    rng = random.Random(seed)
    functions, wanted = [], []
    for index in range(60):
        state = {name: [[0, 0], [0, 0]] for name in NAMES}
        body = "\n".join(statement(rng, n, state) for n in range(1, 16))
        declarations = " ".join(f"let mut {name} = START;" for name in NAMES)
        functions.append(f"const fn f{index}() -> [Grid; 3] {{ {declarations}\n"
                         f"let held = &mut a[1];\n{body}\n[a, b, c] }}")
        wanted.append([state[name] for name in NAMES])
    calls = ", ".join(f"f{index}()" for index in range(60))
    source = f"{PRELUDE}{''.join(functions)}\nconst ALL: [[Grid; 3]; 60] = [{calls}];"
    done = butai("call", write_files(tmp_path, {"main.kis": source}) / "main.kis", "ALL")
    assert done.stdout == f"{wanted}\n", done.stderr
