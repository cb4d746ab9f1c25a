/* The items of the standard library that the compiler itself must know. */
#pragma once

/* clang-format off */
#define KNOWN_ITEMS(X) \
    X(PRELUDE, "prelude") X(OPTION, "Option") X(RESULT, "Result") X(RANGE, "Range") X(VEC, "Vec") \
    X(DECIMAL, "Decimal") X(RAT, "Rat") X(STRING, "String") X(TEXT, "narrative::text::Text") \
    /* In the order of AssetKind. */ \
    X(IMAGE, "ImageAsset") X(AUDIO, "AudioAsset") X(VOICE, "VoiceAsset") X(VIDEO, "VideoAsset") \
    X(MAP, "MapAsset") X(FONT, "FontAsset") \
    X(COLOR_SHADER, "screen::shader::ColorShader") X(MIX_SHADER, "screen::shader::MixShader") \
    X(MASK_SHADER, "screen::shader::MaskShader") X(TEXTURE_SHADER, "screen::shader::TextureShader") \
    X(LOCAL_MOTION_SHADER, "screen::shader::LocalMotionShader") \
    X(TRANSITIONAL_MOTION_SHADER, "screen::shader::TransitionalMotionShader") \
    X(SHADER_ASSET, "ShaderAsset") X(SHADER_ARGS, "screen::shader::ShaderArgs") \
    X(FILTER, "screen::shader::Filter") X(MIX, "screen::shader::Mix") X(MASK, "screen::shader::Mask") \
    X(PAINT, "screen::shader::Paint") X(LOCAL_MOTION, "screen::shader::LocalMotion") \
    X(TRANSITIONAL_MOTION, "screen::shader::TransitionalMotion") \
    X(SCREEN, "screen::Screen") X(SAY, "narrative::Say") X(CHOICE, "narrative::Choice") \
    X(CHOICE_ARM, "narrative::ChoiceArm") X(META, "narrative::Meta") X(SETTING, "system::Setting") \
    X(HOTSPOT, "story::Hotspot") \
    /* What a shader can be given. */ \
    X(COLOR, "screen::geometry::Color") X(POINT, "screen::geometry::Point") X(OFFSET, "screen::geometry::Offset") \
    X(SIZE, "screen::geometry::Size") X(ANCHOR, "screen::geometry::Anchor") X(ANGLE, "screen::geometry::Angle") \
    X(DURATION, "time::Duration") \
    /* Traits. */ \
    X(EQ, "Eq") X(INTEGER, "Integer") X(RAND_CHOOSE, "RandChoose") X(ASSET_TRAIT, "Asset") \
    X(TO_TEXT_TRAIT, "narrative::text::ToText") X(STEP, "narrative::Step") \
    X(SHADER, "screen::shader::Shader") X(SHADER_ARG, "screen::shader::ShaderArg") \
    X(TARGET, "actor::Target") X(VECTOR, "real::Vector") \
    X(TRIGGER, "screen::field::Trigger") X(WALKER, "screen::field::Walker") X(ACTOR, "actor::Actor") \
    /* The game system. */ \
    X(SYSTEM, "system::System") X(ROOT_PAGE, "system::RootPage") X(OVERLAY, "system::Overlay") \
    X(GAME_OVERLAY, "system::GameOverlay") X(DIALOG, "system::Dialog") \
    X(ACTION, "system::bindings::Action") X(NARRATIVE, "narrative::running::Narrative") \
    X(ELEMENT, "ui::element::Element") X(STANDARD, "standard::config::Standard") \
    X(STANDARD_SYSTEM, "standard::system") X(CUSTOMIZED, "standard::config::customized") \
    /* What requests are compiled to. */ \
    X(TASK_REQ, "actor::task_req") X(TASK_REQ_WAIT, "actor::task_req_wait") \
    X(STORY_REQ, "actor::story_req") X(STORY_REQ_WAIT, "actor::story_req_wait") \
    X(STORY_JOIN, "actor::story_join") X(STORY_EXPLORE, "actor::story_explore") \
    /* Signal functions. */ \
    X(F64, "real::f64") X(VEC2, "real::Vec2") X(SF, "signal::Sf") X(ADVANCE, "signal::advance") \
    X(KEEP, "signal::keep") X(INTEGRAL, "signal::integral") X(TICK_DT, "signal::tick_dt") \
    X(DELAYED, "signal::delayed") X(IS_PEEKING, "signal::is_peeking") \
    X(ADVANCE_ALL, "signal::collections::advance_all") \
    /* Functions that make a text. */ \
    X(RUBY, "narrative::text::ruby") X(MONO_RUBY, "narrative::text::mono_ruby") \
    X(EFFECT, "narrative::text::effect") X(TO_TEXT, "narrative::text::to_text") \
    X(CONCAT, "narrative::text::concat") \
    /* Functions that compile to instructions. */ \
    X(INTO, "Integer::into") X(SATURATE, "Integer::saturate") X(VEC_NEW, "Vec::new") \
    X(VEC_LEN, "Vec::len") X(VEC_PUSH, "Vec::push") X(VEC_SET, "Vec::set") \
    /* The same, but these can only be called by name. */ \
    X(ASSET, "asset") X(DATA, "data") X(SYSTEM_FONT, "system_font") \
    X(PUSH_STEP, "narrative::push_step") \
    X(RNG_CHOOSE, "narrative::rng_choose") X(MAKE_META, "narrative::meta") \
    X(MAKE_SETTING, "system::setting") X(ASSUME_ARGS, "narrative::assume_args") \
    X(NAV_START, "system::nav::start") \
    X(GOTO, "story::goto") X(PASS_STEP, "story::pass_step") X(META_READ, "story::Meta::read") \
    X(MINIGAME, "minigame::minigame") \
    X(REQ, "actor::req") X(REQ_WAIT, "actor::req_wait") X(JOIN, "actor::join") \
    X(SHOWN_VARIABLE, "story::shown_variable")
/* clang-format on */

#define KNOWN_ENUMERATOR(name, path) KNOWN_##name,
typedef enum { KNOWN_NONE, KNOWN_ITEMS(KNOWN_ENUMERATOR) KNOWN_COUNT } Known;
#undef KNOWN_ENUMERATOR
_Static_assert(KNOWN_VECTOR < 64, "a bound is one bit of a word");
