"""Games in the forms of whole genres, where the story is one great loop or its state is numbers.

As in shapes.py, each says why its faults are the only ones.
"""

from collections.abc import Sequence

from script import Script

# A loop must show a step on every lap.
DAWN = 's!(render = harbour, t!["The bell rings."]);'


def calendar(s: Script) -> None:
    """A raising game: every week one activity, and then whichever events are due.

    A few pupils are followed, and each event asks for what one of them has in some week. No week
    raises a skill by more than 5.
    """
    skills, weeks = ["WIT", "GRACE", "NERVE"], min(150, 2 + s.size // 100)
    s.put("pub type Skill = Int<0, 999>;\npub static mut STRESS: Int<0, 100> = 0;\n"
          f"pub static mut WEEK: Int<0, {weeks}> = 0;")
    s.put("\n".join(f"pub static mut {skill}: Skill = 0;" for skill in skills))
    with s.scene("Week()"):
        for arm in s.arms(["STRESS < 80"] * 3 + [""], "chapel"):
            s.put("STRESS -= 30;" if arm == 3 else
                  f"{skills[arm]} += 5;\n{skills[arm - 1]} -= 1;\nSTRESS += 10;")
        s.put("WEEK += 1;")

    def pupil() -> list[list[int]]:
        tastes = [s.random.random() for _ in skills]
        levels, stress, diary = [0, 0, 0], 0, []
        for _ in range(weeks):
            if stress >= 80 or s.random.random() < 0.1:
                stress = max(stress - 30, 0)
            else:
                lesson = s.random.choices(range(3), tastes)[0]
                levels[lesson] += 5
                levels[lesson - 1] = max(levels[lesson - 1] - 1, 0)
                stress += 10
            diary.append(levels.copy())
        return diary

    diaries = [pupil() for _ in range(6)]

    def episode(number: int) -> None:
        week, diary = s.random.randrange(weeks), s.random.choice(diaries)
        asked = s.random.sample(range(3), s.random.randint(1, 2))
        needs = " && ".join(f"{skills[i]} >= {diary[week][i]}" for i in asked)
        s.put(f"static mut SEEN{number}: bool = false;")
        with s.scene(f"Episode{number}()"):
            with s.block(f"if !SEEN{number} && WEEK == {week + 1} && {needs}"):
                s.put(f"SEEN{number} = true;")
                s.talk()
                s.fork("", "")
                s.rejoin(s.plant())
                if s.plant():
                    s.aside(f"{skills[asked[0]]} > {5 * (week + 1)}", dead=True)

    s.fill(episode, around=f"while WEEK < {weeks}", before="Week();",
           ending="s!(t![{WIT} {GRACE} {NERVE}]);")


def rooms(s: Script) -> None:
    """A house to walk through, room by room, with keys and locked doors.

    The rooms form a tree, and the key of a door lies in a room with a lower number. So every room
    can be reached, and nobody stands behind a door without its key.
    """
    count = 3 + s.size // 42
    parents = [0] + [s.random.randrange(max(0, room - 6), room) for room in range(1, count)]
    for room in range(1, count):
        while parents[:room].count(parents[room]) >= 2 + (parents[room] == 0):
            parents[room] += 1
    keys = {room: s.random.randrange(max(0, room - 20), room)
            for room in range(1, count) if s.random.random() < 0.3}
    s.put(f"pub static mut ROOM: Int<0, {count}> = 0;")
    s.put("\n".join(f"pub static mut KEY{door}: bool = false;" for door in keys))

    def episode(room: int) -> None:
        with s.scene(f"Episode{room}()"):
            s.talk()
            for door in [door for door, place in keys.items() if place == room]:
                with s.block(f"if !KEY{door}"):
                    for arm in s.arms(["", ""]):
                        s.put("" if arm else f"KEY{door} = true;")
            if room in keys and s.plant():
                s.aside(f"!KEY{room}", dead=True)
            s.fork("", "")
            s.rejoin(s.plant())
            doors = [parents[room]] + [d for d in range(1, count) if parents[d] == room]
            doors += [count] * (room == count - 1)
            for arm in s.arms([f"KEY{d}" if d in keys and d > room else "" for d in doors]):
                s.put(f"ROOM = {doors[arm]};")

    def chapter(numbers: Sequence[int]) -> None:
        with s.block("match ROOM"):
            for room in numbers:
                s.put(f"{room} => {{ Episode{room}(); }}")
            s.put("_ => {}")

    s.fill(episode, chapter, around=f"while ROOM < {count}", before=DAWN, count=count)


def timeloop(s: Script) -> None:
    """One day, lived again and again. What is learnt stays, and what is done is undone at dawn.

    An episode opens once a few facts are known, each taught by an episode of lower rank, which may
    come later in the day. So every episode opens in the end.
    """
    count = 3 + s.size // 36
    ranks = s.random.sample(range(count), count)
    by_rank = sorted(range(count), key=ranks.__getitem__)
    s.put(f"pub static mut KNOWN: [bool; {count}] = [false; {count}];\n"
          "pub static mut SOAKED: bool = false;\npub static mut LOOPS: Int<0, 9> = 0;")

    def episode(number: int) -> None:
        lower = by_rank[:ranks[number]]
        facts = s.random.sample(lower, min(len(lower), s.random.randint(0, 2)))
        with s.scene(f"Episode{number}()"):
            with s.block(f"if {' && '.join(f'KNOWN[{fact}]' for fact in facts) or 'true'}"):
                s.talk()
                s.fork(f"KNOWN[{number}] = true;", "SOAKED = true;")
                # Both may be so already, unless nothing comes before, or the fact ends the game.
                s.rejoin(s.plant() and ranks[number] < count - 1 and number > 0)
                if facts and s.plant():
                    s.aside(f"!KNOWN[{facts[0]}]", dead=True)
                s.aside(f"SOAKED && LOOPS > {s.random.randrange(9)}")

    s.fill(episode, around=f"while !KNOWN[{by_rank[-1]}] || LOOPS < 9", count=count,
           before=f"SOAKED = false;\nLOOPS += 1;\n{DAWN}")


def rivals(s: Script) -> None:
    """Bonds that rise and fall and often hit their bounds, and scenes for whoever is ahead.

    Three players are followed, and each guard that should hold is one that holds for one of them.
    """
    names = ["ANA", "BEA", "CY", "DOV"]
    s.put("pub type Bond = Int<0, 100>;")
    s.put("\n".join(f"pub static mut {name}: Bond = 20;" for name in names))
    s.put("pub pushdown fn leads(a: Bond, b: Bond, c: Bond, d: Bond) -> bool "
          "{ a >= b && a >= c && a >= d }")
    players = [dict.fromkeys(names, 20) for _ in range(3)]

    def episode(number: int) -> None:
        pairs = [(up, down, s.random.randint(1, 5))
                 for up, down in (s.random.sample(names, 2) for _ in range(2))]
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.fork(*(f"{up} += {by};\n{down} -= {by};" for up, down, by in pairs))
            s.rejoin(leftover=False)
            for favourite, player in zip(names, players):
                up, down, by = max(pairs, key=lambda pair: (pair[0] == favourite)
                                   - (pair[1] == favourite) + s.random.random())
                player[up], player[down] = min(player[up] + by, 100), max(player[down] - by, 0)
            player = s.random.choice(players)
            first, second, *others = sorted(names, key=lambda name: -player[name])
            if number % 3 == 0:
                s.aside(f"leads({', '.join([first, second, *others])})")
            elif number % 3 == 1:
                s.aside(f"{first} >= {others[0]} + {player[first] - player[others[0]]}")
            else:
                s.aside(f"{first} >= {player[first]} && {second} <= {player[second]}")
            if s.plant():
                s.aside(f"{first} > {second} && {second} > {others[0]} && {others[0]} > {first}",
                        dead=True)
            stuck = s.plant()
            s.gate([f"{second} > {first}", f"{first} < {player[first]}" if stuck else
                    f"{first} >= {second}"], stuck)

    s.fill(episode)


def battles(s: Script) -> None:
    """Fights with dice, wounds that carry over, potions, and a level that comes of experience.

    Any blow can miss, and the hero may rest before each fight, so each can be won or lost.
    Experience is spent on a level as soon as there is enough.
    """
    most = 60 if s.size > 1000 else 6
    s.put(f"pub type Health = Int<0, {most}>;\npub type Roll = Int<0, {1 + most // 15}>;\n"
          f"pub static mut HEALTH: Health = {most};")
    s.put("""pub static mut POTIONS: Int<0, 9> = 1;
pub static mut LEVEL: Int<1, 50> = 1;
pub static mut LEARNT: Int<0, 200> = 0;
pub pushdown fn learn(points: Int<0, 40>) {
    LEARNT += points;
    if LEARNT >= 100 { LEARNT -= 100; LEVEL += 1; }
}""")
    with s.scene("Fight(mut foe: Health) -> bool"):
        with s.block("while foe > 0 && HEALTH > 0"):
            for arm in s.arms(["", "POTIONS > 0", ""], "orchard"):
                s.put(["foe -= rng_choose::<Roll>();",
                       f"POTIONS -= 1;\nHEALTH += {most // 3};", "return false;"][arm])
            s.put("HEALTH -= rng_choose::<Roll>();")
            s.say(value="HEALTH")
        s.put("HEALTH > 0")
    points = 0

    def episode(number: int) -> None:
        nonlocal points
        prize = s.random.randint(5, 40)
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.fork(f"HEALTH = {most};", "POTIONS += 1;")
            s.rejoin(leftover=False)
            with s.block(f"if Fight({s.random.randint(2, most * 2 // 3)})"):
                s.put(f"learn({prize});")
                points += prize
                s.aside(f"LEVEL >= {min(50, 1 + points // 200)} && HEALTH > {most // 2}")
                if s.plant():
                    s.aside(s.random.choice(["HEALTH == 0", "LEARNT >= 100"]), dead=True)
            s.say("chapel")
            stuck = s.plant()
            s.gate(["HEALTH > 0", "POTIONS > 0" if stuck else "HEALTH < 10"], stuck)

    s.fill(episode)


def cases(s: Script) -> None:
    """A detective gathers clues in any order, counts them, and then presses a witness.

    Every clue can be found or left, but the last only after the first.
    """
    s.put("""pub type Count = Int<0, 12>;
pub static mut CLUES: [bool; 12] = [false; 12];
pub static mut PATIENCE: Int<0, 5> = 5;
pub pushdown fn found() -> Count {
    let mut count: Count = 0;
    for i in 0..12 { if CLUES[i] { count += 1; } }
    count
}""")

    def episode(number: int) -> None:
        with s.scene(f"Episode{number}()"):
            s.put("CLUES = [false; 12];\nPATIENCE = 5;")
            for place in range(4):
                with s.block("loop"):
                    clues = range(3 * place, 3 * place + 3)
                    guards = [f"!CLUES[{clue}]{' && CLUES[0]' * (clue == 11)}" for clue in clues]
                    for arm in s.arms([*guards, ""], "market"):
                        s.put("break;" if arm == 3 else f"CLUES[{clues[arm]}] = true;")
                        if arm < 3:
                            s.talk()
                        if arm == 0:
                            s.fork("", "")
                            s.rejoin(s.plant())
            s.aside(f"found() == {s.random.randint(0, 12)}")
            if s.plant():
                s.aside("found() == 11 && !CLUES[0]", dead=True)
            with s.block("while PATIENCE > 0"):
                for arm in s.arms([f"CLUES[{s.random.randrange(12)}]", ""], "chapel"):
                    s.put("PATIENCE -= 1;" if arm else "break;")
            s.aside("PATIENCE == 1 && found() > 10")
            stuck = s.plant()
            s.gate(["found() > 0", f"PATIENCE {'>' if stuck else '=='} 0"], stuck)

    s.fill(episode)


def quests(s: Script) -> None:
    """One board for the whole game. A quest is taken, done and handed in, and opens later ones.

    A quest only moves on, so those that it needs stay done. Each pays once.
    """
    count = 3 + s.size // 66
    s.put(f"""pub enum Stage {{ Unknown, Taken, Done, Paid }}
pub static mut QUESTS: [Stage; {count}] = [Stage::Unknown; {count}];
pub static mut FAME: Int<0, {count}> = 0;""")

    def episode(number: int) -> None:
        quest = f"QUESTS[{number}]"
        needs = s.random.sample(range(number), min(number, s.random.randint(0, 2)))
        opens = [f"QUESTS[{other}] == Stage::Paid" for other in needs]
        opens.append(f"FAME >= {s.random.randint(0, number // 2)}")
        with s.scene(f"Episode{number}()"):
            guards = [" && ".join([f"{quest} == Stage::Unknown", *opens]),
                      f"{quest} == Stage::Taken", f"{quest} == Stage::Done", ""]
            for arm in s.arms(guards, "market"):
                if arm == 3:
                    continue
                s.talk()
                s.put(f"{quest} = Stage::{['Taken', 'Done', 'Paid'][arm]};")
                if arm == 2:
                    s.put("FAME += 1;")
                    s.fork("", "")
                    s.rejoin(s.plant())
                    if needs and s.plant():
                        s.aside(f"QUESTS[{needs[0]}] != Stage::Paid", dead=True)

    s.fill(episode, around=f"while QUESTS[{count - 1}] != Stage::Paid", count=count)


def shops(s: Script) -> None:
    """A purse of thousands, and shops in which to buy and sell as often as one likes.

    Work can be refused, and nothing sells for what it cost, so nobody has more than all the wages.
    """
    goods = ["TEA", "SILK", "SPICE"]
    s.put("pub type Gold = Int<0, 99999>;\npub static mut GOLD: Gold = 0;")
    s.put("\n".join(f"pub static mut {name}: Int<0, 99> = 0;" for name in goods))
    wages = 0

    def episode(number: int) -> None:
        nonlocal wages
        wage, item = s.random.randint(1, 12) * 5, goods[number % 3]
        wages += wage
        price = s.random.randint(4, min(wages, 400))
        with s.scene(f"Episode{number}()"):
            s.talk()
            s.fork(f"GOLD += {wage};", "")
            s.rejoin(leftover=False)
            with s.block("loop"):
                for arm in s.arms([f"GOLD >= {price}", f"{item} > 0", ""], "market"):
                    s.say(value="GOLD")
                    s.put([f"GOLD -= {price};\n{item} += 1;", f"GOLD += 2;\n{item} -= 1;",
                           "break;"][arm])
            s.aside(f"GOLD >= {min(wages * 3 // 4, 99999)}")
            s.aside(f"{item} >= {min(3, wages // price)}")
            stuck = s.plant()
            s.gate([f"GOLD >= {price}", f"{item} > 0" if stuck else f"GOLD < {price}"], stuck)

    s.fill(episode)


GENRES = {shape.__name__: shape
          for shape in (calendar, rooms, timeloop, rivals, battles, cases, quests, shops)}
