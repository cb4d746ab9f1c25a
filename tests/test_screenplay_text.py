"""What a line of a screenplay shows: speakers, markup, and prose that only looks like syntax."""

import random

import pytest
from harness import butai, diagnostics
from screenplays import places, steps, told, write_play

SPEECH = [
    ("Ren: Hello.", "Ren", "Hello."),
    ("ren: hello: there", "Ren", "hello: there"),
    ("Ren\u202f: Bonjour\u202f!", "Ren", "Bonjour\u202f!"),
    ("Ren:tight", "Ren", "tight"),
    ("Mr. Tanaka: Sit.", "Mr. Tanaka", "Sit."),
    ("Old man: Who's there?", "Old man", "Who's there?"),
    ("Old man: and you?", "Old man", "and you?"),
    ("Queen of Hearts: off!", "Queen of Hearts", "off!"),
    ('"the man who knew": it was me', "the man who knew", "it was me"),
    ('Ren: "Quoted."', "Ren", '"Quoted."'),
    ("???: Guess.", "???", "Guess."),
    ("Ren (smile): (Not aloud.)", "Ren", "(Not aloud.)"),
    ("さくら「はじめまして」", "さくら", "はじめまして"),
    ("　さくら　「「はい」と『いいえ』」　", "さくら", "「はい」と『いいえ』"),
    ("さくら：こんにちは", "さくら", "こんにちは"),
    ("さくら：「はい」", "さくら", "はい"),
    ("さくら「はい」「いいえ」", "さくら", "「はい」「いいえ」"),
    ("さくら『もしもし』", "さくら", "『もしもし』"),
    ("さくら（どうしよう）", "さくら", "（どうしよう）"),
    ("さくら（エガオ）「ふふ」", "さくら", "ふふ"),
    ("ｻｸﾗ｢半角｣", "さくら", "半角"),
    ("【謎の声は】「来い」", "謎の声は", "来い"),
    ("まこと「やあ」", "まこと", "やあ"),
    ("いろは「やあ」", "いろは", "やあ"),
    ("はるかの母「あら」", "はるかの母", "あら"),
    ("？？？「誰だ」", "???", "誰だ"),
    ("さくら「一行目\n　二行目」", "さくら", "一行目\n二行目"),
]
PROSE = [
    "One rule: never look back.", "He had only one thought: Run.", "Note: the door was open.",
    "She said: Go.", "Ren whispered: Go.", "Chapter 1: The Sea", "10:30 came and went.",
    "See https://example.com/a for more.", "Dear Ren:", "#1 fan", "#blessed all day", "*sigh*",
    "* * *", "**Bold** claim", "@ the station", "I <3 you, 2 < 3 > 1 <grin>", "{ a set }", "a|b",
    ";) she typed", "\\(^o^)/", "¥100 was all I had.", "?!", "- a dash", "C:\\Users\\ren",
    "<pause for effect>", "Well (he thought) no.", "彼は「はい」と言った。", "彼は言った「はい」",
    "さくらは「はい」", "これは「愛」", "看板には「立入禁止」", "そして一言「さようなら」",
    "「誰かの声」", "さくら「あ」と「い」", "■■■は黙った。", "・・・・・・", "注意：足元",
    "《スキル》を得た。", "映画《七人の侍》", "恥ずかしい///", "第一章「始まり」", "？",
]
MARKUP = [
    ("……大神司令、//大河新次郎少尉を//お連れいたしました。", "……大神司令、\n大河新次郎少尉を\nお連れいたしました。"),
    ("one // two<br>three", "one\ntwo\nthree"), ("一／／二", "一\n二"),
    ("灯台《とうだい》と｜お日様《おひさま》と灯台《とう｜だい》", "灯台とお日様と灯台"),
    ("《《傍点》》と字｜《そのまま》", "傍点と字《そのまま》"),
    ("<b>a<i>b</b>c</i> ＜色　赤＞d＜／色＞<size=1.5>e<color #10a0ff>f", "abc def"),
    ("a<wait 0.2>b<*>c<speed 2>d<*>", "abcd"),
    ("\\{x} \\<b> a\\//b", "{x} <b> a//b"),
    ("\\@alice hi", "@alice hi"), ("\\# one", "# one"), ("\\Ren: hi", "Ren: hi"),
    ("\\* a", "* a"), ("\\// a", "// a"), ("￥＊あ", "＊あ"),
    ('"); s!(t!["', '"); s!(t!["'),
]


def test_speech(tmp_path):
    game = write_play(tmp_path, "\n".join(line for line, _, _ in SPEECH))
    assert places(game) == []
    assert [(s["who"], s["text"]) for s in steps(game)[:-1]] == [each[1:] for each in SPEECH]


def test_prose_stays_prose(tmp_path):
    game = write_play(tmp_path, "\n".join(["Ren: Hi.", "さくら「やあ」", *PROSE]))
    assert places(game) == []
    assert [(s["who"], s["text"]) for s in steps(game)[2:-1]] == [(None, line) for line in PROSE]


def test_markup(tmp_path):
    game = write_play(tmp_path, "\n".join(line for line, _ in MARKUP))
    assert places(game) == []
    assert told(game) == [shown for _, shown in MARKUP]
    kagari = butai("expand", game).stdout
    for piece in ('["灯台"]("とうだい")', '["お日様"]("おひさま")', '["灯台"]("とう"|"だい")',
                  '!["傍点"](play::dots())', '!["b"](play::bold().and(play::italic()))',
                  '!["c"](play::italic())', "play::hex(0x10A0FF)", "play::pause(play::ms(200))"):
        assert piece in kagari
    assert kagari.count("click_wait") == 1


def test_a_command_in_mid_line_as_the_macro_format_had_it(tmp_path):
    game = write_play(
        tmp_path, "■BG 支配人室     ; 支配人室\n"
        "さくら「はじめまして。//<!Face(30,2)>わたし、真宮寺さくらです。<*>」\n",
        {"names.csv": "kind,name,value\nbg,支配人室,office.png\nface,30 2,ren/smile.png\n"})
    assert places(game) == []
    assert told(game)[0] == "はじめまして。\nわたし、真宮寺さくらです。"
    kagari = butai("expand", game).stdout
    assert kagari.index("office.png") < kagari.index("at_mark") < kagari.index("ren/smile.png")


def test_commands_that_touch_share_a_mark(tmp_path):
    game = write_play(tmp_path, "A<!quake><!sound door>b<!flash><wait 1><!quake>c")
    kagari = butai("expand", game).stdout
    assert kagari.count("play::mark(") == kagari.count("at_mark") == 3 and "door.wav" in kagari


def test_comments(tmp_path):
    game = write_play(tmp_path, "// a\n； b\n/* c\nd */\n# One ; e\n@bg office // f\nShown; too.\n"
                      "* Go -> Two ; g\n# Two\n/* h */ Last.")
    assert told(game, "--choose", "1") == ["Shown; too.", "Last."]


def test_a_comment_after_speech_in_brackets(tmp_path):
    game = write_play(tmp_path, "さくら「はい」　；要確認\nさくら（えがお）「ええ//そう」 // later\n")
    assert [(s["who"], s["text"]) for s in steps(game)[:2]] == [
        ("さくら", "はい"), ("さくら", "ええ\nそう")]


@pytest.mark.parametrize("line, code, column, advice", [
    ("@alice hello", "E8507", 2, "`\\`"), ("■第一章", "E8507", 2, "`\\`"),
    ("@shwo ren", "E8507", 2, "`show`"), ("さくら「閉じない", "E8506", 1, "」"),
    ("a {sic} b", "W8509", 4, "\\{"), ("a <size big>b", "W8509", 4, "<size 1.5>"),
    ("a </b>", "W8509", 4, "closes nothing"), ("a <!dance>", "E8507", 5, "no command"),
    ("? Nothing follows", "W8509", 1, "arms"), ("* East → west", "E8507", 10, "no scene"),
    ("* Go [if x", "W8509", 6, "closed by"), ("/* open", "E8506", 1, "never closed"),
])
def test_what_is_neither_gets_a_clear_message(tmp_path, line, code, column, advice):
    game = write_play(tmp_path, f"Fine.\n{line}\n")
    done = butai("check", game)
    assert f"main.play:2:{column}: " in done.stderr and advice in done.stderr
    assert places(game) == [(code, 2)]


def test_a_doubtful_speaker_who_keeps_talking_is_pointed_out(tmp_path):
    script = "Girl in red: one\nGirl in red: two\nGirl in red: three\n"
    assert places(write_play(tmp_path, script)) == [("W8509", 3)]
    game = write_play(tmp_path, script, {"names.csv": "kind,name,value\nspeaker,girl in red,Mio"})
    assert places(game) == [] and [s["who"] for s in steps(game)[:-1]] == ["Mio"] * 3


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r"),
                                               ("cp932", "\r\n")])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    script = "＃始まり\n■ＢＧ　ｏｆｆｉｃｅ\nさくら「はい」\n＊行く\n\t着いた。\n".replace("\n", newline)
    game = write_play(tmp_path, script.encode(encoding))
    assert told(game, "--choose", "1", "--encoding", "CP932") == ["はい", "着いた。"]


def test_jumbled_syntax_never_reaches_the_writer_as_kagari(tmp_path):
    pieces = ("# ~@~■~* ~? ~-> ~if ~set ~var ~show ~bg ~else~end ~call ~name ~add ~unlock ~[if ~"
              "[once]~[after 1]~[at ~]~(~)~「~」~《~》~｜~<~>~<!~<b>~{~}~\\~\"~//~: ~ = ~ + ~not ~"
              "A~x~ren ~smile~1~字~fn~s~\n~\n~\n~\n  ").split("~")
    for seed in range(15):
        script = "".join(random.Random(seed).choices(pieces, k=400))
        for found in diagnostics(write_play(tmp_path, script)):
            assert found["file"] == "main.play" and found["code"] != "E0001", (seed, found)
