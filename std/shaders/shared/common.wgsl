// Every shader of std has this, and whichever other files of this folder its comments name.

const TURN = 2.0 * KG_PI;

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}
