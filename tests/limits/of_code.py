"""The limits of the compiler, of running code and of the checker."""

from harness import MANIFEST
from .trials import KIB, MIB, limit, numbered, padded, source, staged, story


def manifest(text):
    return {"main.kix": "", "kagari.toml": text}, ["check"]


def signal(items, *command):
    return source(items, *(command or ["signal", "f", "--dt", "1", "--input", "0,0"]))


limit("manifest size", 16 * KIB, "over 16 KiB", lambda n: manifest(padded(MANIFEST, n)))
limit("build number", 100_000_000, "E1033",
      lambda n: manifest(f"{MANIFEST}[build]\nstate-cap = {n}\nscreen-cap = {n}\n"
                         f"recursion-depth = {n}"))
limit("source size", 64 * MIB, "E1002", slow=True,
      make=lambda n: source(padded("", n, "// A remark of a usual length, in a long file.\n")))
limit("nesting", 1000, "levels deep", margin=3,
      make=lambda n: source("const A: bool = " + "!" * n + "true;"))
limit("import segments", 1_000_000, "E0001", slow=True, make=lambda n: source(
    "const A: u8 = 0; use self::{" + numbered("A as A#,", n) + "};"))
limit("nested modules", 64, "E0001", lambda n: source("mod m {" * n + "}" * n))
limit("fields", 1000, "E0001", lambda n: source("struct S {" + numbered("f#: u8,", n) + "}"))
limit("variants", 65_535, "E0001", slow=True,
      make=lambda n: source("enum E {" + numbered("V#,", n) + "}"))
limit("generic parameters", 64, "E2005", lambda n: source("struct S<" + numbered("T#,", n) + ">;"))
limit("array length", 1 << 24, "E2003", slow=True,
      make=lambda n: source(f"const fn f() -> u8 {{ [7u8; {n}][{n - 1}] }}", "call", "f"))
limit("parts of a type", 2000, "E2040", margin=5, make=lambda n: source(
    f"fn f(a: (({'u8,' * (n // 2)}), ({'i8,' * (n - n // 2)}))) {{}}"))
limit("captures", 1000, "E2040", lambda n: source(
    "fn f(b: bool) {" + numbered("let a# = b;", n) + "|| {" + numbered("a#;", n) + "}; }"))
limit("re-exports", 256, "E2040", margin=1, make=lambda n: source(
    numbered("use a$ as a#;", n) + f"mod a{n} {{}}"))
limit("generic depth", 128, "E2040", lambda n: source(
    numbered("fn f#<T>(t: T) { f$(t) }", n - 1)
    + f"fn f{n - 1}<T>(t: T) {{}} fn g() {{ f0(1u8) }}"))
limit("generic instances", 100_000, "E2040", margin=1000, slow=True, make=lambda n: source(
    "fn f<const N: u64>() {}" + numbered("fn g#() { f::<#>() }", n)))
limit("registers", 65_535, "E7002", margin=5, slow=True,
      make=lambda n: source("fn f(b: bool) {" + numbered("let mut a# = b;", n) + "}"))

limit("laps of a constant", 1_000_000, "E4003", margin=2, make=lambda n: source(
    f"const fn f() -> u32 {{ let mut i = 0; while i < {n} {{ i += 1; }} i }} const A: u32 = f();"))
limit("laps between steps", 100_000_000, "E4003", margin=20_000, slow=True, make=lambda n: story(
    f"for _ in 0..{n // 10_000 + n % 2} {{ for _ in 0..10000 {{ A = !A; }} }} s!();",
    "static mut A: bool = false;", "play"))
limit("laps of a tick", 50_000_000, "E4003", margin=10, slow=True, make=lambda n: signal(
    f"#[signal] fn f(x: f64) -> f64 {{ let mut i = 0u32; while i < {n} {{ i += 1; }} x }}"))
limit("nested calls", 2048, "E4003", margin=2, make=lambda n: source(
    f"fn f(n: u32) -> u32 {{ if n == 0 {{ 0 }} else {{ f(n - 1) + 1 }} }}"
    f"fn g() -> u32 {{ f({n}) }}", "call", "g"))
limit("tabulated arguments", 65_536, "E4004", lambda n: story(
    "if f(A) { s!(); }",
    f"static mut A: Int<1, {n}> = 1; const fn f(a: Int<1, {n}>) -> bool {{ a > 0 }}", "play"))
limit("items of a Vec", 1 << 24, "E4014", slow=True, make=lambda n: signal(
    "#[signal] fn f(x: f64) -> f64 { let mut v = Vec::new(); "
    f"for _ in 0..{n}u32 {{ v.push(1u8); }} x }}"))
limit("values in use", 1024, "E4014", margin=8, excess=136, slow=True, make=lambda n: signal(
    "#[signal] fn f(x: f64) -> f64 { let mut v = Vec::new(); "
    f"for _ in 0..{n}u32 {{ v.push([1u8; 131072]); }} x }}"))
limit("size of a text", 256 * KIB, "E4014", margin=16, make=lambda n: story(
    "s!(t![{A} {B}]);",
    f'const A: Text = "{"a" * (n // 2)}"; const B: Text = "{"b" * (n - n // 2)}";', "play"))
limit("entities", 10_000, "E4014", lambda n: staged(
    f"for i in 1..{n + 1}u32 {{ s.entity(EntityId(i)).set_z(1); }}"))
limit("cues of a step", 100_000, "E4003", slow=True, make=lambda n: staged(
    f"let pause = ms(1); for _ in 0..{n}u32 {{ s.wait(pause); }}"))
limit("duration", 4_294_967_295, "E4013", lambda n: staged(
    f"s.wait(ms({n // 2})); s.wait(ms({n - n // 2}));"))

limit("screens of a state", 64, "E5005", lambda n: story(
    f"let mut a = rng_choose::<Int<1, {n}>>(); match a {{ " + numbered("$ => s!(render = r#),", n)
    + "} s!();", numbered("const fn r#(mut s: Screen) -> Screen "
                          "{ s.entity(EntityId(0)).set_z(#); s }", n) + "", "check", "--json"))
limit("laps of a for", 1 << 20, "W5007", slow=True,
      make=lambda n: story(f"for _ in 0..{n} {{}} s!();"))
limit("diagnostics", 1000, "only the first", lambda n: source(
    "".join(f"#[scene] pushdown fn S{i}() {{ s!(); }}\n" for i in range(n))
    + "#[entry] #[scene] pushdown fn Main() {}"))

limit("members of a collection", 1_000_000, "E8304", slow=True, make=lambda n: signal(f"""
    use std::signal::{{Changes, IdList, broadcast, p_switch, run}};
    const ALL: Sf<f64, IdList<f64>> = p_switch(IdList::new(), broadcast, |_| {{
        let mut changes = Changes::none();
        if local_time() < 0.5 {{ for _ in 0..{n}u32 {{ changes.spawn(|x| x); }} }}
        changes
    }});
    #[signal] fn f(x: f64) -> usize {{ run(ALL, x).len() }}"""))
limit("lets of a rec", 64, "E2040", lambda n: signal(
    "#[signal] fn f(x: f64) -> f64 { rec {" + numbered("let a# = integral(a$);", n - 1)
    + f"let a{n - 1} = integral(a0 + x); }} a0 }}"))
limit("nested signal functions", 100, "E8303", make=lambda n: signal(
    "#[signal] fn f0(x: f64) -> f64 { x }" + "".join(
        f"#[signal] fn f{i % n or ''}(x: f64) -> f64 {{ f{i - 1}(x) }}" for i in range(1, n + 1))))
limit("values of a minigame", 1000, "E8305", lambda n: story(
    'minigame("a", |s| s, f);', "use std::minigame::{Controls, Frame};"
    f"#[signal] fn f(_: Controls) -> Frame<Int<0, {n - 1}>> {{ Frame::new() }}"))
limit("values of a signal", 65_535, "keeps over", margin=10, slow=True, make=lambda n: signal(
    "#[signal] fn f(x: f64) -> f64 {" + "hold(0, None);" * n + "x }"))


def task(body):
    return story("req(A, 0, act); join(); s!();",
                 f'const A: Actor = actor("A"); #[task] pushdown fn act() {{ {body} }}')


limit("states of a task", 100_000, "E820", margin=2, slow=True,
      make=lambda n: task(f"for _ in 0..{n} {{ wait_ticks(1); }}"))
limit("ticks of an action", 216_000, "E2013", lambda n: task(f"wait_ticks({n});"))
