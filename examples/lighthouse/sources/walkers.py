"""Walk sheets: three frames across, and rows that face down, left, right and up."""

from dataclasses import dataclass

from svg import box, group, inked, line, mirrored, oval, path, placed, within

FRAME = (96, 128)
SHEET = (3 * FRAME[0], 4 * FRAME[1])
INK, SKIN = "#241c30", "#f8d9c2"
# A frame's origin is between the feet. The head is centred on y = -86.
HEAD = "M-26,-88 C-26,-120 26,-120 26,-88 C26,-68 14,-62 0,-62 C-14,-62 -26,-68 -26,-88Z"


@dataclass(frozen=True)
class Person:
    hair: str
    coat: str
    shirt: str
    legs: str
    nape: int = -74       # How far down the hair comes.
    cap: str = ""
    headband: str = ""
    scarf: str = ""
    has_beard: bool = False
    has_bun: bool = False
    is_old: bool = False
    has_lantern: bool = False


def shape(outline: str, fill: str) -> str:
    """Inked, and shaded on its right."""
    return inked(outline, fill, INK, 1.8) + within(
        outline, path("M12,-130 Q24,-70 9,0 H40 V-130Z", "#2a2460", opacity=0.18))


def limb(outline: str, colour: str, width: float) -> str:
    return line(outline, INK, width + 3.4) + line(outline, colour, width)


def lantern(x: float, y: float) -> str:
    return placed(x, y, 1, line("M0,0 V6", INK, 1.6),
                  oval(0, 15, 8, 10, "#ffb347", stroke="#8a3a1c", stroke_width=1.4),
                  oval(0, 15, 4.5, 7, "#fff3c4"), box(-4, 4, 8, 3, INK), box(-4, 23, 8, 3, INK))


def eye(who: Person, x: float) -> str:
    if who.is_old:
        return line(f"M{x - 4},-83 Q{x},-87 {x + 4},-83", INK, 2.2)
    return (oval(x, -82, 3.4, 5.4, INK) + oval(x - 1, -84, 1.3, 1.7, "#fff")
            + oval(x * 1.4, -74, 4, 2.2, "#f59a94", opacity=0.7))


def headgear(who: Person, view: str) -> str:
    peak = {"front": "M-25,-98 Q0,-104 25,-98 Q0,-86 -25,-98Z",
            "side": "M-8,-101 L-36,-95 L-8,-94Z", "back": ""}[view]
    if who.cap:
        return (shape("M-27,-97 C-38,-122 38,-122 27,-97 Q0,-103 -27,-97Z", who.cap)
                + line("M-25,-100 Q0,-106 25,-100", "#dcae55", 2) + inked(peak, "#171a28", INK))
    return limb("M-27,-99 Q0,-106 27,-99", who.headband, 4.5) if who.headband else ""


def head(who: Person, view: str) -> str:
    crown = f"M-27,{who.nape} C-42,-128 42,-128 27,{who.nape}"
    whole = shape(f"{crown} Q0,{who.nape + 12} -27,{who.nape}Z", who.hair)
    bun = oval(20 if view == "side" else 0, -113, 11, 9, who.hair, stroke=INK, stroke_width=1.8)
    if view == "back":
        parts = [shape(HEAD, SKIN), whole]
    elif view == "front":
        parts = [whole, shape(HEAD, SKIN), eye(who, -11), eye(who, 11),
                 line("M-3,-71 Q0,-69 3,-71", "#a3554a", 1.5),
                 shape(f"{crown} L21,-93 L12,-97 L7,-90 L-2,-98 L-9,-91 L-20,-95Z", who.hair),
                 shape("M-24,-80 Q0,-72 24,-80 Q22,-52 0,-50 Q-22,-52 -24,-80Z", "#f1efee")
                 * who.has_beard]
    else:
        parts = [shape(HEAD, SKIN), eye(who, -14),
                 shape(f"M-28,-90 C-32,-124 42,-126 27,{who.nape} Q14,{who.nape + 8} 2,{who.nape}"
                       " L-3,-94 L-11,-90 L-17,-96Z", who.hair),
                 shape("M-26,-78 Q-8,-72 4,-82 Q6,-56 -16,-51 Q-28,-60 -26,-78Z", "#f1efee")
                 * who.has_beard]
    shine = line("M-17,-105 Q-9,-112 2,-111", "#fff", 2.6, opacity=0.35)
    return bun * who.has_bun + "".join(parts) + shine + headgear(who, view)


def facing(who: Person, view: str, stride: int) -> str:
    """From the front or the back."""
    legs = (limb(f"M{7 * side},-28 V{-8 - 4 * (side == stride)}", who.legs, 8)
            + oval(7 * side, -5 - 4 * (side == stride), 6.5, 4, INK) for side in (-1, 1))
    hands = [(22 * side, -35 + 3 * side * stride) for side in (-1, 1)]
    arms = (limb(f"M{x * 0.6},-57 L{x},{y - 4}", who.coat, 8)
            + oval(x, y + 1, 4.2, 4.2, SKIN, stroke=INK, stroke_width=1.5) for x, y in hands)
    front = (inked("M-6,-63 H6 L7,-22 H-7Z", who.shirt, INK, 1.3)
             + mirrored(0, inked("M5,-64 L15,-61 L8,-50Z", who.coat, INK, 1.3)))
    return "".join([
        *legs, *arms, shape("M-13,-64 H13 Q19,-44 20,-22 Q0,-17 -20,-22 Q-19,-44 -13,-64Z",
                            who.coat),
        front * (view == "front"), limb("M-12,-61 H12 M8,-60 V-46", who.scarf, 5) * bool(who.scarf),
        lantern(*hands[view == "front"]) * who.has_lantern, head(who, view)])


def sideways(who: Person, stride: int) -> str:
    """Toward the left."""
    legs = (limb(f"M0,-28 L{10 * swing},-8", who.legs, 8) + oval(10 * swing - 3, -5, 8, 4, INK)
            for swing in (-stride, stride))
    x = -18 if who.has_lantern else -10 * stride
    return "".join([
        *legs, shape("M-9,-64 H10 Q16,-44 16,-22 Q0,-17 -15,-22 Q-15,-44 -9,-64Z", who.coat),
        limb("M-9,-61 H10 L17,-50", who.scarf, 5) * bool(who.scarf),
        limb(f"M1,-55 L{x},-39", who.coat, 8), lantern(x - 3, -36) * who.has_lantern,
        oval(x, -36, 4.2, 4.2, SKIN, stroke=INK, stroke_width=1.5), head(who, "side")])


def sheet(who: Person) -> str:
    frames = []
    for column, stride in enumerate((-1, 0, 1)):
        left = sideways(who, stride)
        views = (facing(who, "front", stride), left, group(left, transform="scale(-1 1)"),
                 facing(who, "back", stride))
        frames += [placed((column + 0.5) * FRAME[0], (row + 1) * FRAME[1] - 2 + abs(stride), 1,
                          view) for row, view in enumerate(views)]
    return "".join(frames)


PEOPLE = {
    "ellis": Person("#b0683a", "#6f8f86", "#e9e4d8", "#3d4258", scarf="#d4524c"),
    "nagi": Person("#4a3a58", "#f7c342", "#e8e9f4", "#2d416e", nape=-66),
    "genzo": Person("#e6e4e6", "#3a4c7d", "#dccfb4", "#2a3048", cap="#3a4c7d", has_beard=True,
                    is_old=True),
    "toki": Person("#cfcad6", "#9a5f7c", "#f6f1e7", "#5d4a66", has_bun=True, is_old=True,
                   has_lantern=True),
    "tetsu": Person("#8d8b96", "#4f7fa8", "#c9743f", "#39544c", nape=-80, headband="#f6f1e7",
                    is_old=True, has_lantern=True),
    "kota": Person("#2f2a38", "#6fb060", "#fff6dc", "#4a5f9a", nape=-78, has_lantern=True),
}
