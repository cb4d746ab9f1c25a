"""Writes a large game of a given shape, and in expected.tsv every fault that it has.

The faults (E5003, W5004, W5009) are true by construction: each shape says why.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from genres import GENRES
from idioms import IDIOMS
from script import LEFTOVER, PLACES, Script


def inventory(s: Script) -> None:
    """Money and goods, gained and spent. Every deal can be refused, so no state is ever lost.

    One thrifty player is followed, and each guard that should hold is one that holds for her.
    The three pearls only ever move between the bag and the pawnshop.
    """
    goods = ["rope", "oil", "bread", "chalk", "salt", "nails"]
    s.put(f"""pub type Coins = Int<0, 200>;
pub type Stock = Int<0, 5>;
pub struct Bag {{ {", ".join(f"{name}: Stock" for name in goods)}, pearls: Stock }}
pub static mut BAG: Bag = Bag {{ {", ".join(f"{name}: 0" for name in goods)}, pearls: 3 }};
pub static mut PAWNED: Stock = 0;
pub static mut COINS: Coins = 0;
pub pushdown fn buy(stock: &mut Stock, price: Coins) {{ COINS -= price; *stock += 1; }}
pub pushdown fn hand_over(from: &mut Stock, to: &mut Stock) {{ *from -= 1; *to += 1; }}""")
    coins, bag = 0, dict.fromkeys(goods, 0)

    def offer(guard: str, effect: str) -> None:
        for arm in s.arms([guard, ""]):
            s.put("" if arm else effect)
            s.say("cross" if arm else "glad", value="COINS")
        s.say("calm")

    def episode(number: int) -> None:
        nonlocal coins
        item, price = s.random.choice(goods), s.random.randint(2, 12)
        with s.scene(f"Episode{number}()"):
            s.talk()
            if number % 4 == 1:
                offer("BAG.pearls > 0", "hand_over(&mut BAG.pearls, &mut PAWNED);\nCOINS += 5;")
                offer("PAWNED > 0 && COINS >= 5",
                      "hand_over(&mut PAWNED, &mut BAG.pearls);\nCOINS -= 5;")
                if s.plant():
                    s.aside("BAG.pearls == 3 && PAWNED > 0", dead=True)
                stuck = s.plant()
                s.gate([f"BAG.pearls > {2 if stuck else 1}", "PAWNED > 1"], stuck)
            elif bag[item] and s.random.random() < 0.5:
                s.aside(f"BAG.{item} >= {bag[item]} && COINS >= {coins}")
                offer(f"BAG.{item} > 0", f"BAG.{item} -= 1;")
                bag[item] -= 1
            elif coins >= price:
                offer(f"COINS >= {price}", f"buy(&mut BAG.{item}, {price});")
                s.aside(f"BAG.{item} > 0")
                coins, bag[item] = coins - price, min(5, bag[item] + 1)
            else:
                # A player with an empty purse loses nothing to the thief, so the ways meet.
                s.fork(f"COINS -= {price};", "")
                s.rejoin(s.plant())
                offer("", f"COINS += {price + 6};")
                coins = min(200, coins + price + 6)

    s.fill(episode)


def cleared(s: Script) -> None:
    """Errands that are taken on and settled, in a few flags that are used again and again.

    The flags are independent: each is either surely clear or free to be either.
    """
    count = 3 + s.size // 250
    s.put(f"""pub struct Journal {{ errands: [bool; {count}] }}
pub static mut JOURNAL: Journal = Journal {{ errands: [false; {count}] }};
pub type Errand = Int<0, {count - 1}>;
impl Journal {{
    pub pushdown fn take(&mut self, errand: Errand) {{ self.errands[errand] = true; }}
    pub pushdown fn settle(&mut self, errand: Errand) {{ self.errands[errand] = false; }}
    pub pushdown fn has(&self, errand: Errand) -> bool {{ self.errands[errand] }}
}}""")
    pending: set[int] = set()

    def episode(number: int) -> None:
        errand, other = s.random.sample(range(count), 2)
        has = f"JOURNAL.has({errand})"
        with s.scene(f"Episode{number}()"):
            s.talk()
            if errand not in pending:
                if s.plant():
                    s.aside(has, dead=True)
                s.fork(f"JOURNAL.take({errand});", "")
                s.say()  # The flag explains the face.
                s.aside(has)
                pending.add(errand)
            elif s.plant():
                s.fork(f"JOURNAL.take({errand});", "")
                s.rejoin(leftover=True)  # It may have been set already.
            else:
                s.say("calm")
                with s.block(f"if {has}"):
                    s.say("glad")
                    s.put(f"JOURNAL.settle({errand});")
                s.rejoin(s.plant())
                pending.remove(errand)
            s.say("calm")
            if other not in pending or s.plant():
                s.gate([has, f"!JOURNAL.has({other})"], stuck=other in pending)

    s.fill(episode)


def hubs(s: Script) -> None:
    """Towns in any order; in each, days; in each day, two outings among two districts."""
    s.put("""pub struct Town { day: Int<0, 3>, visits: [Int<0, 7>; 2], done: bool }
pub const UNSEEN: Town = Town { day: 0, visits: [0, 0], done: false };
pub static mut ENERGY: Int<0, 2> = 0;
pub pushdown fn visit(count: &mut Int<0, 7>) { *count += 1; ENERGY -= 1; }""")

    def episode(number: int) -> None:
        town, days = f"TOWN{number}", s.random.randint(2, 3)
        east, west = f"{town}.visits[0]", f"{town}.visits[1]"
        s.put(f"static mut {town}: Town = UNSEEN;")
        for side, visits in enumerate([east, west]):
            with s.scene(f"District{number}_{side}()"):
                with s.block(f"match {visits}"):
                    for pattern in ["0", "1", str(2 * days - 1), "_"]:
                        with s.block(f"{pattern} =>"):
                            s.talk()
                s.put(f"visit(&mut {visits});")
                s.say(PLACES[side], value="ENERGY")
        with s.scene(f"Episode{number}()"):
            with s.block(f"while {town}.day < {days}"):
                s.put("ENERGY = 2;")
                s.say("chapel", value=f"{town}.day")
                with s.block("loop"):
                    # East then west leaves the same state as west then east.
                    bare = s.plant()
                    for arm in s.arms(["ENERGY > 0", "ENERGY > 0", ""], "" if bare else "orchard",
                                      LEFTOVER if bare else None):
                        s.put(f"District{number}_{arm}();" if arm < 2 else "break;")
                s.put(f"{town}.day += 1;")
            s.talk()
            s.aside(f"{east} == {days} && {west} == {days}")
            if s.plant():
                s.aside(f"{east} > {days} && {west} >= {days}", dead=True)
            stuck = s.plant()
            s.gate([f"{east} < {days}", f"{west} {'<' if stuck else '<='} {days}"], stuck)
            s.put(f"{town}.done = true;")

    def chapter(towns: Sequence[int]) -> None:
        unseen = [f"!TOWN{number}.done" for number in towns]
        with s.block(f"while {' || '.join(unseen)}"):
            for arm in s.arms(unseen, "harbour"):
                s.put(f"Episode{towns[arm]}();")

    s.fill(episode, chapter)


def recursion(s: Script) -> None:
    """Dreams within dreams, to a depth held in a parameter, and a bell that interrupts itself."""
    s.put("pub type Depth = Int<0, 7>;\npub static mut RINGING: Int<0, 3> = 0;\n"
          "pub static mut ANSWERED: Int<0, 9> = 0;")
    with s.scene("Bell()"):
        s.put("RINGING += 1;")
        for arm in s.arms(["RINGING < 2", "", ""]):
            s.put(["Bell();", "ANSWERED += 1;", ""][arm])
        s.say(value="ANSWERED")
        s.put("RINGING -= 1;")

    def episode(number: int) -> None:
        limit = s.random.randint(2, 5)
        with s.scene(f"Dream{number}(depth: Depth) -> Depth"):
            s.talk()
            s.say("if depth % 2 == 0 { glad } else { cross }", value="depth")
            s.put("let mut deepest = depth;")
            for arm in s.arms([f"depth < {limit}", ""]):
                s.put("Bell();" if arm else
                      f"let mut next = depth;\nnext += 1;\ndeepest = Dream{number}(next);")
            s.say()  # The live local explains the face.
            if s.plant():
                s.aside("deepest < depth", dead=True)
            s.put("deepest")
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.put(f"let reached = Dream{number}(0);")
            s.aside(f"reached == {limit}")
            if s.plant():
                s.aside(f"reached > {limit} || RINGING > 0", dead=True)
            s.put("let deep = reached > 1;")
            s.rejoin(s.plant())  # Depths 0 and 1 are no longer told apart.
            stuck = s.plant()
            s.gate(["deep", "ANSWERED > 0" if stuck else "RINGING == 0"], stuck)

    s.fill(episode)


def draws(s: Script) -> None:
    """Dice and weather. Every outcome of a draw is possible, whatever came before."""
    s.put("""pub enum Sky { Clear, Rain, Fog }
pub type Die = Int<1, 6>;
pub static mut SKY: Sky = Sky::Clear;
pub static mut WINNINGS: Int<0, 50> = 0;
pub pushdown fn is_double(a: Die, b: Die) -> bool { a == b }""")

    def episode(number: int) -> None:
        with s.scene(f"Episode{number}()"):
            s.talk()
            if number % 2:
                forgotten = s.plant()
                s.put("let sky = rng_choose::<Sky>();" + ("" if forgotten else "\nSKY = sky;"))
                with s.block("match sky"):
                    for sky, face in [("Clear", "glad"), ("Rain", "cross"), ("Fog", "weary")]:
                        with s.block(f"Sky::{sky} =>"):
                            s.say(face)
                s.say(fault=LEFTOVER if forgotten else None)
                s.say("calm", value="WINNINGS")
                s.aside("SKY == Sky::Clear")
                return
            s.put("let mut a = rng_choose::<Die>();\nlet b = rng_choose::<Die>();")
            with s.block("while a == 1"):
                s.say(value="b")
                s.put("a = rng_choose::<Die>();")
            with s.block("if is_double(a, b)"):
                s.put("WINNINGS += a;")
                s.say(value="a + b")
            s.aside(f"a + b == {s.random.randint(3, 12)} && SKY == Sky::Clear")
            if s.plant():
                s.aside(s.random.choice(["a + b == 2", "is_double(a, b) && a + b == 7"]), dead=True)
            stuck = s.plant()
            s.gate(["a > b", "a < b", f"WINNINGS > {2 if stuck else 1}"], stuck)  # Two twos win 2.

    s.fill(episode)


def accessories(s: Script) -> None:
    """Twenty things to wear, each a layer behind a flag, and never a keyframe to reset them.

    The first two are hats: putting on one takes off the other.
    """
    count = min(20, 2 + s.size // 100)
    s.put(f"""pub static mut WORN: [bool; {count}] = [false; {count}];
pub const fn dress(mut s: Screen, part: Part, on: bool) -> Screen {{
    let layer = s.entity(EntityId(1)).part(part);
    if on {{
        layer.change(asset("trinket.png")).apply_animation(cut());
    }} else {{
        layer.clear().apply_animation(cut());
    }}
    s
}}""")

    def episode(number: int) -> None:
        item = number if number < count else s.random.randrange(count)
        with s.scene(f"Episode{number}()"):
            s.talk(f"to_{s.random.choice(PLACES)}")
            for arm in s.arms(["", "", ""]):
                if arm == 0:
                    before = "s"
                    if item < 2:
                        s.put(f"WORN[{1 - item}] = false;")
                        before = f"dress(s, Part({11 - item}), false)"
                    s.put(f"WORN[{item}] = true;")
                    s.say(f"|s| dress({before}, Part({10 + item}), true)")
                elif arm == 1:
                    s.put(f"WORN[{item}] = false;")
                    if number >= count and s.plant():
                        s.say(fault=LEFTOVER)  # The picture is a line late.
                    s.say(f"|s| dress(s, Part({10 + item}), false)")
            known = range(1, min(number + 1, count))
            outfit = s.random.sample(known, min(3, len(known))) or [0]
            s.aside(" && ".join(f"WORN[{worn}]" for worn in outfit))
            if s.plant():
                s.aside("WORN[0] && WORN[1]", dead=True)
            stuck = s.plant()
            s.gate(["WORN[0]", "WORN[1]"] if stuck else ["!WORN[0]", "!WORN[1]"], stuck)

    s.fill(episode)


def declare_counters(s: Script, count: int) -> list[str]:
    """Counters too wide to saturate, and a helper that raises them."""
    names = [f"BOND{number}" for number in range(count)]
    s.put(f"pub type Bond = Int<0, {10 + s.size // 10}>;")
    s.put("\n".join(f"pub static mut {name}: Bond = 0;" for name in names))
    s.put("pub pushdown fn warm(bond: &mut Bond, by: Int<1, 2>) { *bond += by; }")
    return names


def show_counters(names: Sequence[str]) -> str:
    return "\n".join(f's!(t!["Bond: " {{{name}}}]);' for name in names)


def counters(s: Script, width: int, gated: bool = False) -> None:
    """Six counters, and conditions that ask a lot of `width` of them at once.

    One player is followed who raises those evenly: what she nearly reaches can be reached. No one
    passes `ceiling`, the sum of the best gain that each choice offers to them.
    """
    names = declare_counters(s, 6)
    asked, player, ceiling = names[:width], dict.fromkeys(names, 0), 0

    def at_least(levels: dict[str, int]) -> str:
        return " && ".join(f"{name} >= {levels[name]}" for name in asked)

    def episode(number: int) -> None:
        nonlocal ceiling
        gains = [(name, s.random.randint(1, 2)) for name in s.random.sample(names, 2)]
        with s.scene(f"Episode{number}()"):
            s.talk()
            effects = [f"warm(&mut {name}, {by});" for name, by in gains]
            for arm, effect in enumerate(effects):
                if gated and s.random.random() < 0.1:
                    key = s.random.choice(names)
                    effects[arm] = f"if {key} >= {player[key]} {{ {effect} }}"
            s.fork(*effects)
            s.rejoin(leftover=False)
            name, by = max(gains, key=lambda gain: (gain[0] in asked, gain[1], -player[gain[0]]))
            player[name] += by
            ceiling += by if name in asked else 0
            if not s.now_and_then():
                return
            near = {name: level - level // 20 for name, level in player.items()}
            s.aside(at_least(near))
            beyond = {name: level + 1 + level // 20 for name, level in player.items()}
            assert sum(beyond[name] for name in asked) > ceiling
            stuck = s.faults and s.random.random() < 0.5
            s.gate([f"!({at_least(near if stuck else beyond)})"], stuck)
            if s.faults and not stuck:
                s.aside(at_least(beyond), dead=True)

    s.fill(episode, ending=show_counters(names))


def faces(s: Script) -> None:
    """Two faces at a join, and only counters to tell the ways apart.

    Each choice gives one point to one of two counters, and so links them. Two runs can differ by
    just that point if and only if earlier choices link the same two, directly or through others.
    """
    names = declare_counters(s, 6 + s.size // 10_000 * 2)
    circle = {name: {name} for name in names}

    def episode(number: int) -> None:
        first = s.random.choice(names)
        known = sorted(circle[first] - {first})
        strangers = sorted(set(names) - circle[first])
        meeting = not known or (strangers and s.now_and_then())
        second = s.random.choice(strangers if meeting else known)
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.fork(f"warm(&mut {first}, 1);", f"warm(&mut {second}, 1);")
            if meeting:
                s.say()
            else:
                s.rejoin(s.random.random() < 0.2 and s.faults)
        joined = circle[first] | circle[second]
        circle.update(dict.fromkeys(joined, joined))

    s.fill(episode, ending=show_counters(names))


SHAPES: dict[str, Callable[[Script], None]] = {
    "inventory": inventory, "cleared": cleared, "hubs": hubs, "recursion": recursion,
    "draws": draws, "accessories": accessories,
    **{f"counters{width}": partial(counters, width=width) for width in (3, 4, 6)},
    "gated": partial(counters, width=2, gated=True), "faces": faces,
    **GENRES, **IDIOMS,
}


def write_game(game: Path, shape: str, lines: int, seed: int, faults: bool) -> None:
    script = Script(lines, seed, faults)
    SHAPES[shape](script)
    script.save(game)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--shape", choices=SHAPES, required=True)
    parser.add_argument("--lines", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", action="store_true")
    options = parser.parse_args()
    write_game(options.out, options.shape, options.lines, options.seed, options.faults)


if __name__ == "__main__":
    main()
