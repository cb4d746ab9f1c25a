"""The limits of screenplays, sheets, data files and assets."""

from harness import ROOT
from .trials import KIB, MIB, limit, numbered, padded, png, screenplay, source, staged, story, wav

limit("nested arms", 100, "E8506", lambda n: screenplay(
    "".join(" " * i + "* Go\n" for i in range(n)) + " " * n + "Here."))
limit("size of a command", 2048, "E8506", lambda n: screenplay(
    b"@set a\n" + padded("@if a", n, " ", "and a") + b"\n  Yes."))
limit("lines of a speech", 33, "「", lambda n: (
    {"story.play": "なぎ「" + "あ\n" * (n - 1) + "あ」"}, ["play", "story.play"]))
limit("commands within a line", 255, "E8506", lambda n: screenplay("A" + "<!quake>" * n))
limit("effects at once", 8, "W8509", lambda n: screenplay(numbered("<speed $>a", n)))
limit("size of a tag", 256, "<size", make=lambda n: (
    {"story.play": padded("A<size", n + 2, " ", "1.5>") + b"b"}, ["play", "story.play"]))
limit("depth of assets", 16, "W8503", lambda n: screenplay(
    "@bg room\nHere.", **{"assets__" + "a__" * n + "room_png": png()}))

EVENTS = "time,place,character,condition,scene\n"
limit("event rows", 100_000, "E8508", slow=True, make=lambda n: screenplay(
    "@include events\n@event t0 p0\nDone.",
    events_csv=EVENTS + "".join(f"t{i // 300},p{i % 300},c{i % 300},,\n" for i in range(n))))
limit("event pairs", 447, "E8508", slow=True, make=lambda n: screenplay(
    "@include events\n@var a = 0 (0..500)\n@event t p0\nDone.",
    events_csv=EVENTS + numbered("t,p#,Ren,a = #,\n", n)))


def hsl(data):
    return {"a.hsl": data}, ["hsl", "a.hsl", "-o", "a.hslb"]


def rows(data):
    """Reads a sheet whose only column that counts is `a`."""
    return source('struct Row { a: Option<u8> } const A: Vec<Row> = data("a.csv");', a_csv=data)


limit("HSL size", 64 * MIB, "64 MiB", slow=True,
      make=lambda n: hsl(padded("", n, '"' + "a" * 60 + '"\n')))
limit("HSL values", 1 << 22, "values", lambda n: hsl("1\n" * n), slow=True)
limit("HSL depth", 64, "deep", lambda n: hsl("a {" * n + "}" * n))
limit("sheet size", 128 * MIB, "128 MiB", slow=True,
      make=lambda n: rows(padded("a,b\n1,\n", n, "," + "b" * 500 + "\n")))
limit("sheet cells", 1 << 23, "cells", slow=True,
      make=lambda n: rows("a\n1\n" + ("," * 99 + "\n") * ((n - 2) // 100) + "," * ((n - 3) % 100)))
limit("header's row", 100, "no header", lambda n: rows("\n" * (n - 1) + "a\n1"))
limit("languages", 250, "over 250", slow=True, make=lambda n: story("s!();", **{
    f"lang__{chr(97 + i // 26)}{chr(97 + i % 26)}x_toml": "" for i in range(n - 1)}))
limit("characters of a cell", 32_767, "32,767", slow=True, make=lambda n: story(
    f's!(t!["{"a" * n}"]);', "", "translate", "--lang", "de"))
limit("fonts of a language", 16, "16 fonts", slow=True, make=lambda n: story(
    "s!();", lang__de_toml="fonts = [" + '"a.ttf",' * n + "]",
    assets__a_ttf=(ROOT / "build/runtime/fonts/BIZUDPGothic-Bold.ttf").read_bytes()))


def image(data):
    return source('const A: ImageAsset = asset("a.png");', assets__a_png=data)


def sound(data):
    return source('const A: AudioAsset = asset("a.wav");', assets__a_wav=data)


limit("image side", 16_384, "E1034", lambda n: image(png(n, 1)))
limit("image pixels", 8192, "E1034", lambda n: image(png(8192, n)), slow=True)
limit("image size", 256 * MIB, "E1034", lambda n: image(padded(png(), n, "\0")), slow=True)
limit("sound size", 512 * MIB, "E1034", slow=True,
      make=lambda n: sound(wav(48000, 1, n - 44)))
limit("sample rate", 384_000, "E1034", lambda n: sound(wav(rate=n)))
limit("channels", 8, "E1034", lambda n: sound(wav(channels=n)))
limit("sound length", 6 * 3600, "E1034", lambda n: sound(wav(1000, 1, n * 1000)), slow=True)


def field(text, **files):
    return {"a.csv": "shape,name,texture,x,y,z,width,depth\n" + text, **files}, ["map", "a.csv"]


limit("map tiles", 1_000_000, "E8404", slow=True, make=lambda n: field(
    f"ground,,none,0,0,0,1000,{n // 1000}\n" + "ground,,none,0,1,0,1,1\n" * (n % 1000)))
limit("map textures", 1024, "E8404", lambda n: field(
    "".join(f"ground,,#{i:06x},{i},0,0,1,1\n" for i in range(n))))
limit("map places", 100_000, "E8404", slow=True,
      make=lambda n: field("ground,,none,0,0,0,1,1\n" + numbered("spot,s#,,0,0,0\n", n)))
limit("map numbers", 5000, "E8401", lambda n: field(f"ground,,none,{n},-{n},{n},{n},1"))
limit("walker ids", 65_535, "E2013", lambda n: staged(
    f's.field().remove(walker({n}, t!["A"], std::screen::field::four_way(asset("a.png"))));',
    assets__a_png=png()))


def sprite(text):
    return {"a.png": png(2048, 8), "a_a.png": png(), "a.asd": text}, \
        ["anim", "a.png", "--until", "2000", "--trace"]


limit("asd size", MIB, "E8108", lambda n: sprite(padded("", n, "@wait time=100\n")))
limit("asd operations", 20_000, "E8105", margin=2,
      make=lambda n: sprite("@home\n" * (n - 1) + "@jump target=*a\n*a"))
limit("asd nesting", 64, "over 64 deep", lambda n: sprite(
    numbered("@macro name=m#\n@m$\n@endmacro\n", n - 1) + f"@macro name=m{n - 1}\n@endmacro\n@m0"))
limit("asd variables", 1024, "E8110",
      lambda n: sprite(numbered('@eval exp="f.a#=1"\n@wait time=1\n', n)))
limit("asd macros", 1024, "E8110", lambda n: sprite(numbered("@macro name=m#\n@endmacro\n", n)))
limit("asd copies", 1024, "E8110", lambda n: sprite(numbered("@copy dx=# sw=1 sh=1\n", n)))

EFFECT = "alias Args = KgNoArgs;\nfn effect(uv: vec2f) -> vec4f {\nvar a = uv.x;\n%s\n" \
    "return vec4f(a);\n}\n"


def shader(text):
    return source('const A: std::screen::shader::ColorShader<()> = asset("a.wgsl");',
                  assets__a_wgsl=text)


limit("shader size", 256 * KIB, "E8601", lambda n: shader(padded(EFFECT % "", n)), slow=True)
limit("shader loops", 256, "E8601", slow=True,
      make=lambda n: shader(EFFECT % ("while a < 0.0 { a += 1.0; }" * n)))
limit("shader brackets", 48, "E8601", slow=True,
      make=lambda n: shader(EFFECT % ("a = " + "(" * (n - 1) + "a" + ")" * (n - 1) + ";")))
limit("shader operators", 500, "E8601", margin=1, slow=True,
      make=lambda n: shader(EFFECT % ("a = a" + " + a" * n + ";")))
limit("shader chain", 64, "E8601", margin=1, slow=True, make=lambda n: shader(
    numbered("const C# = C$;", n - 1) + f"const C{n - 1} = 1.0;" + EFFECT % "a = C0;"))
limit("shader weight", 65_536, "E8601", margin=500, slow=True,
      make=lambda n: shader(EFFECT % ("a *= a;" * (n // 5 + 1))))
