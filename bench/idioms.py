"""Games that each lean on one way of writing.

As in shapes.py, each says why its faults are the only ones.
"""

from script import EPISODES_IN_A_CHAPTER, LEFTOVER, Script


def gotos(s: Script) -> None:
    """Scenes that jump to one another: on to the next, further on, and now and then back.

    The plain way visits every scene, and can set every flag.
    """
    count = 3 + s.size // 32
    s.put("\n".join(f"pub static mut MET{number}: bool = false;" for number in range(count)))

    def episode(number: int) -> None:
        with s.scene(f"Episode{number}()"):
            s.put("" if number else "Room0();")
        with s.scene(f"Room{number}()"):
            s.talk()
            s.fork(f"MET{number} = true;", "")
            s.rejoin(leftover=False)
            s.aside(f"MET{number} && MET{max(0, number - s.random.randint(0, 30))}")
            if s.plant():
                s.aside(f"MET{number} && !MET{number}", dead=True)
            ways = [number + 1, min(count - 1, number + s.random.randint(2, 9))]
            ways += [max(0, number - s.random.randint(1, 40))] * (s.random.random() < 0.15)
            for arm in s.arms(["", f"MET{number}", ""][:len(ways)]) if number < count - 1 else []:
                chapter = ways[arm] // EPISODES_IN_A_CHAPTER
                s.put(f"goto(crate::chapter{chapter}::Room{ways[arm]}())")

    s.fill(episode, count=count)


def outfits(s: Script) -> None:
    """A coat and a light that follow two variables through a whole looping game, with no keyframe.

    Each is drawn whenever its variable changes, so the variable always explains it.
    """
    s.put("""pub static mut COAT: Pick = Pick::A;
pub static mut NIGHT: bool = false;
pub const fn wear<const N: i32>(mut s: Screen) -> Screen { s.entity(EntityId(2)).set_z(N); s }
pub const fn light<const N: i32>(mut s: Screen) -> Screen { s.entity(EntityId(3)).set_z(N); s }""")
    lit = "if NIGHT { light::<1> } else { light::<0> }"

    def episode(number: int) -> None:
        s.put(f"static mut SEEN{number}: bool = false;")
        with s.scene(f"Episode{number}()"):
            s.put(f"if {s.choice(['', ''], 'to_market')} == Pick::B {{ return; }}")
            s.talk("to_market")
            s.put(f"let coat = {s.choice(['', '', ''])};\nCOAT = coat;")
            with s.block("match coat"):
                for coat, pattern in enumerate(["Pick::A", "Pick::B", "_"]):
                    with s.block(f"{pattern} =>"):
                        s.say(f"wear::<{coat}>")
            for arm in s.arms([f"!SEEN{number}", ""]):
                if arm == 0:
                    s.put(f"SEEN{number} = true;\nNIGHT = !NIGHT;")
                    s.say(lit)
            s.aside("NIGHT && COAT == Pick::C")
            if s.plant():
                for arm in s.arms(["", ""]):
                    s.say("" if arm else "light::<2>")
                s.say(fault=LEFTOVER)
                s.say(lit)

    s.fill(episode, around=f"while {s.choice(['', ''], '|s| calm(to_market(s))')} == Pick::A",
           opening="|s| wear::<0>(light::<0>(harbour(s)))")


def party(s: Script) -> None:
    """An array of companions, reached through an index that is itself a variable.

    One player is followed, and each guard that should hold is one that holds for her.
    """
    s.put("""pub type Who = Int<0, 5>;
pub struct Member { bond: Int<0, 100>, joined: bool, hurt: bool }
pub static mut PARTY: [Member; 6] = [Member { bond: 0, joined: false, hurt: false }; 6];
pub static mut LEAD: Who = 0;
pub pushdown fn dearest() -> Who {
    let mut top: Who = 0;
    for i in 0..6 { if PARTY[i].bond > PARTY[top].bond { top = i; } }
    top
}
pub pushdown fn heads() -> Int<0, 6> {
    let mut count: Int<0, 6> = 0;
    for i in 0..6 { if PARTY[i].joined { count += 1; } }
    count
}""")
    lead, bonds, joined, hurt = 0, [0] * 6, [False] * 6, [False] * 6

    def episode(number: int) -> None:
        nonlocal lead
        one, other = s.random.sample(range(6), 2)
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.fork(f"LEAD = {one};\nPARTY[{one}].joined = true;", f"PARTY[{other}].joined = false;")
            s.rejoin(leftover=False)
            s.fork("PARTY[LEAD].bond += 2;",
                   "PARTY[LEAD].bond -= 1;\nPARTY[LEAD].hurt = !PARTY[LEAD].hurt;")
            s.rejoin(leftover=False)
            if s.random.random() < 0.5:
                lead, joined[one] = one, True
            else:
                joined[other] = False
            if s.random.random() < 0.4:
                bonds[lead] = min(bonds[lead] + 2, 100)
            else:
                bonds[lead], hurt[lead] = max(bonds[lead] - 1, 0), not hurt[lead]
            top = bonds.index(max(bonds))
            s.aside(f"dearest() == {top} && {'' if hurt[top] else '!'}PARTY[{top}].hurt"
                    if number % 2 else f"heads() == {sum(joined)}")
            if s.plant():
                s.aside(f"dearest() == {one} && PARTY[{other}].bond > PARTY[{one}].bond", dead=True)
            stuck = s.plant() and not joined[one]
            s.gate([f"heads() > {sum(joined) if stuck else 0}",
                    f"{'' if stuck else '!'}PARTY[{one}].joined"], stuck)

    s.fill(episode)


def percentiles(s: Script) -> None:
    """Skills tested on a hundred-sided die, with luck to spend on a second roll.

    Any test can be won or lost, a loss always leaves some luck, and a skill never falls.
    """
    sides = 100 if s.size > 1000 else 5
    levels = [sides // 5] * 4
    s.put(f"pub type Roll = Int<1, {sides}>;\npub type Skill = Int<0, {sides - 1}>;\n"
          f"pub static mut SKILLS: [Skill; 4] = [{sides // 5}; 4];\n"
          "pub static mut LUCK: Int<0, 10> = 1;")
    with s.scene("Test(skill: Skill) -> bool"):
        s.put("let roll = rng_choose::<Roll>();")
        s.say("calm", value="roll")
        with s.block("if roll > skill && LUCK > 0"):
            for arm in s.arms(["", ""]):
                s.put("" if arm else "LUCK -= 1;\nreturn rng_choose::<Roll>() <= skill;")
        s.put("roll <= skill")

    def episode(number: int) -> None:
        skill = s.random.randrange(4)
        name, levels[skill] = f"SKILLS[{skill}]", min(levels[skill] + 1, sides - 1)
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.put(f"let won = Test({name});")
            for test, effect, face in [("won", name, "glad"), ("!won", "LUCK", "cross")]:
                with s.block(f"if {test}"):
                    s.put(f"{effect} += 1;")
                    s.say(face)
            s.say()  # The live local explains the face.
            s.aside(f"won && {name} >= {levels[skill] * 4 // 5}")
            if s.plant():
                s.aside(f"{name} < {sides // 5}", dead=True)
            s.rejoin(leftover=False)
            stuck = s.plant()
            s.gate(["won", f"LUCK > {int(stuck)}"], stuck)

    s.fill(episode)


IDIOMS = {shape.__name__: shape for shape in (gotos, outfits, party, percentiles)}
