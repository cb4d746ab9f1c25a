"""Small random casts of actors, and a scheduler that tries every timing of one, move by move."""

import random

IDLE, TALK, TOUCH = 8, 1, 2
MAP = "shape,name,texture,x,y,z,width,depth\nground,,w.png,0,0,0,6,6\nspot,here,,0,0,0,,\n"
HEADER = """use std::actor::MYSELF;
use std::screen::field::four_way;
const fn body(id: Int<0, 9>) -> Walker { walker(id.into(), "w", four_way(asset("w.png"))) }
const fn town(_: Screen) -> Screen {
    let mut s = Screen::empty();
    s.field().change(asset("map.csv")).apply_animation(cut());
    s.field().walker(body(9)).place("here");
    s.field().set_player(body(9));
    s
}
enum Way { Left, Right }
static mut FLAG: bool = false;
"""


class Cast:
    """Code is statements. A request is (verb, actor or None for MYSELF, level, task)."""

    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.actors, self.count = dice.randint(2, 4), dice.randint(3, 6)
        self.levels = dice.choice([[3], [1, 3], [1, 2, 3], [0, 2, 5]])
        self.tasks = [self.task(number) for number in range(self.count)]
        self.habits = {(actor, level): dice.randrange(self.count) for actor in range(self.actors)
                       for level in (IDLE, TALK, TOUCH) if dice.random() < 0.12}
        self.story = self.scene(dice.randint(2, 5))

    def request(self, lowest, targets):
        dice = self.dice
        return (dice.choice(["req", "req_wait"]), dice.choice(targets), dice.choice(self.levels),
                dice.randrange(min(lowest, self.count - 1), self.count))

    def task(self, number):
        dice, body = self.dice, []
        for _ in range(dice.randint(0, 1 if number == self.count - 1 else 3)):
            asks = dice.random() < (0.1 if number == self.count - 1 else 0.55)
            lowest = 0 if dice.random() < 0.08 else number + 1
            part = self.request(lowest, [*range(self.actors)] * 3 + [None]) if asks else ("wait",)
            body.append(("maybe", [part]) if dice.random() < 0.2 else part)
        return [("loop", [*body, ("wait",)])] if dice.random() < 0.04 else body

    def scene(self, length):
        dice, body = self.dice, []
        for _ in range(length):
            kind = dice.choice(["ask"] * 6 + ["join", "join", "explore", "choose", "flag"])
            if kind == "ask":
                body.append(self.request(0, range(self.actors)))
            elif kind in ("choose", "flag"):
                body.append((kind, self.scene(dice.randint(1, 2)) if length > 1 else []))
            else:
                body.append((kind,))
        return body

    def spell(self, body):
        lines = []
        for verb, *parts in body:
            if verb.startswith("req"):
                actor = "MYSELF" if parts[0] is None else f"A{parts[0]}"
                lines.append(f"{verb}({actor}, {parts[1]}, t{parts[2]});")
                continue
            self.ids = getattr(self, "ids", 0) + 1
            ask = f'id = "c{self.ids}", render = town, t!["l"]'
            lines.append({
                "wait": "wait_ticks(2);", "join": "join();", "loop": "loop { $ }",
                "maybe": "if rng_choose::<Way>() == Way::Left { $ }", "flag": "if FLAG { $ }",
                "choose": f'if choice!{{ {ask} => Way::Left, t!["r"] => Way::Right }} == Way::Left'
                          " { FLAG = !FLAG; $ }",
                "explore": f'let _ = explore!{{ {ask} at examine("here") => Way::Left }};',
            }[verb].replace("$", self.spell(parts[0]) if parts else ""))
        return "\n".join(lines)

    def source(self):
        names = {IDLE: "idle", TALK: "on_talk", TOUCH: "on_touch"}
        return HEADER + "".join(
            f'const A{actor}: Actor = actor("A{actor}").walker(body({actor}))' + "".join(
                f".{names[level]}(t{task})" for (owner, level), task in self.habits.items()
                if owner == actor) + ";\n" for actor in range(self.actors)) + "".join(
            f"#[task] pushdown fn t{number}() {{\n{self.spell(body)}\n}}\n"
            for number, body in enumerate(self.tasks)) + \
            f'#[entry] #[scene] pushdown fn Main() {{\ns!(render = town, t!["Go"]);\n' \
            f"{self.spell(self.story)}\n}}\n"


def flatten(body, code):
    """A statement with a body becomes one that says where that ends."""
    for verb, *parts in body:
        start = len(code)
        code.append((verb, *parts))
        if verb in ("maybe", "choose", "flag", "loop"):
            if verb == "loop":
                code.pop()
            flatten(parts[0], code)
            if verb == "loop":
                code.append(("goto", start))
            else:
                code[start] = (verb, len(code))
    return code


class World:
    """An errand is [level, task, pc, has begun, the errand that it awaits]."""

    def __init__(self, state):
        self.pc, self.flag, self.is_exploring, wait, frozen = state
        self.queues = [[list(errand) for errand in queue] for queue in frozen]
        for queue in self.queues:
            for errand in queue:
                errand[4] = errand[4] and self.queues[errand[4][0]][errand[4][1]]
        self.wait = self.queues[wait[0]][wait[1]] if isinstance(wait, tuple) else wait

    def freeze(self):
        places = {id(errand): (actor, i) for actor, queue in enumerate(self.queues)
                  for i, errand in enumerate(queue)}
        is_busy = any(errand[0] != IDLE for queue in self.queues for errand in queue)
        wait = "join" if self.wait == "join" and is_busy else places.get(id(self.wait))
        return (self.pc, self.flag, self.is_exploring, wait, tuple(
            tuple((*errand[:4], places.get(id(errand[4]))) for errand in queue)
            for queue in self.queues))

    def request(self, actor, level, task):
        queue = self.queues[actor]
        for errand in queue:
            if errand[:2] == [level, task] and not errand[3]:
                return errand
        errand = [level, task, 0, False, None]
        queue.insert(sum(other[0] <= level for other in queue), errand)
        return errand


class Scheduler:
    def __init__(self, cast):
        self.cast, self.story = cast, flatten(cast.story, [])
        self.tasks = [flatten(body, []) + [("end",)] for body in cast.tasks]

    def story_moves(self, state):
        if state[3] or state[0] == len(self.story):
            return
        verb, *parts = self.story[state[0]]
        for takes in {"choose": [True, False], "flag": [state[1]]}.get(verb, [True]):
            world = World(state)
            world.pc = world.pc + 1 if takes else parts[0]
            world.flag ^= takes and verb == "choose"
            world.is_exploring = verb == "explore"
            errand = world.request(*parts) if verb.startswith("req") else None
            world.wait = {"join": "join", "req_wait": errand}.get(verb)
            yield world

    def actor_moves(self, state, actor):
        if not state[4][actor] or state[4][actor][0][4]:
            return
        level, task, pc = state[4][actor][0][:3]
        verb, *parts = self.tasks[task][pc]
        if level == IDLE and state[3] and verb.startswith("req"):
            return
        for onward in {"maybe": [pc + 1, *parts], "goto": parts, "end": [0]}.get(verb, [pc + 1]):
            world = World(state)
            errand = world.queues[actor][0]
            errand[2:4] = onward, True
            if verb == "end" and level != IDLE:
                world.queues[actor].pop(0)
            if verb.startswith("req"):
                asked = world.request(actor if parts[0] is None else parts[0], *parts[1:])
                errand[4] = asked if verb == "req_wait" else None
            yield world

    def moves(self, state):
        yield from self.story_moves(state)
        for actor in range(self.cast.actors):
            yield from self.actor_moves(state, actor)
        for (actor, level), task in self.cast.habits.items():
            if state[2] and level != IDLE:
                world = World(state)
                world.request(actor, level, task)
                yield world

    def can_deadlock(self, limit):
        """Whether some wait can get where it never ends; None past `limit` states."""
        world = World((0, False, False, None, ((),) * self.cast.actors))
        for (actor, level), task in self.cast.habits.items():
            if level == IDLE:
                world.request(actor, level, task)
        states = [world.freeze()]
        sources = {states[0]: []}
        for state in states:
            if len(states) > limit:
                return None
            for world in self.moves(state):
                after = world.freeze()
                if after not in sources:
                    states.append(after)
                sources.setdefault(after, []).append(state)
        waiters = {state: {(actor, errand[0]) for actor, queue in enumerate(state[4])
                           for errand in queue if errand[4]} | ({"story"} if state[3] else set())
                   for state in states}
        for waiter in set().union(*waiters.values()):
            freed = [state for state in states if waiter not in waiters[state]]
            seen = set(freed)
            for state in freed:
                for source in sources[state]:
                    if source not in seen:
                        seen.add(source)
                        freed.append(source)
            if len(freed) < len(states):
                return True
        return False
