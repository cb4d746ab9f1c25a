// A field: its tiles, its sprites, their shadows and the sky. Positions are taken from the camera's
// target before anything else, so they stay exact far from the origin. Depth runs from 1 at the eye.
// Only vertex shaders read `view`, and pass on flat what a fragment needs: a software driver checks
// the bounds of a uniform for every pixel.

struct View {
    centre: vec4<f32>,
    to_clip: array<vec4<f32>, 4>,
    to_shadow: array<vec4<f32>, 3>,
    right: vec4<f32>,   // w: half the picture's width, a tile from the eye; 0 if orthographic
    up: vec4<f32>,      // w: half its height
    forward: vec4<f32>, // w: how much haze a tile of depth adds
    sun: vec4<f32>,     // w: the size of a texel of the shadow map
    sunlight: vec4<f32>,
    shade: vec4<f32>,
    sky: vec4<f32>,
    haze: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadows: texture_depth_2d;
@group(0) @binding(2) var nearer: sampler_comparison;
@group(0) @binding(3) var tiling: sampler;
@group(1) @binding(0) var picture: texture_2d<f32>;

const UP = vec3(0.0, 1.0, 0.0);

fn clip_of(at: vec3<f32>) -> vec4<f32> {
    let p = vec4(at, 1.0);
    return vec4(dot(view.to_clip[0], p), dot(view.to_clip[1], p), dot(view.to_clip[2], p),
                dot(view.to_clip[3], p));
}

fn sun_clip_of(at: vec3<f32>) -> vec3<f32> {
    let p = vec4(at, 1.0);
    return vec3(dot(view.to_shadow[0], p), dot(view.to_shadow[1], p), dot(view.to_shadow[2], p));
}

fn shadow_place(at: vec3<f32>) -> vec3<f32> {
    return sun_clip_of(at) * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
}

fn sunshine(place: vec3<f32>) -> f32 {
    let lit = textureSampleCompareLevel(shadows, nearer, place.xy, place.z);
    return select(lit, 1.0, max(abs(place.x - 0.5), abs(place.y - 0.5)) > 0.5);
}

fn haze_at(at: vec3<f32>) -> f32 {
    return dot(at, view.forward.xyz) * view.forward.w;
}

fn in_air(lit: vec3<f32>, haze: vec3<f32>, depth: f32) -> vec3<f32> {
    let thickness = saturate(depth);
    return mix(lit, haze, thickness * thickness);
}

struct Tile {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv_sun_haze: vec4<f32>,
    @location(1) shadow: vec3<f32>,
    @location(2) @interpolate(flat) shade: vec3<f32>,
    @location(3) @interpolate(flat) sunlight: vec3<f32>,
    @location(4) @interpolate(flat) haze: vec3<f32>,
}

@vertex
fn tile(@location(0) position: vec3<f32>, @location(1) uv: vec2<f32>,
        @location(2) normal: vec4<f32>) -> Tile {
    let at = position - view.centre.xyz;
    let facing = dot(normal.xyz, view.sun.xyz);
    // Off the sunny side, so that a tile does not shade itself.
    let lifted = at + (normal.xyz * sign(facing) * 1.2 + view.sun.xyz * 0.8) * view.sun.w;
    return Tile(clip_of(at), vec4(uv, facing, haze_at(at)), shadow_place(lifted), view.shade.rgb,
                view.sunlight.rgb, view.haze.rgb);
}

fn lit_tile(in: Tile, is_front: bool, color: vec3<f32>) -> vec3<f32> {
    let facing = max(select(-in.uv_sun_haze.z, in.uv_sun_haze.z, is_front), 0.0);
    let light = in.shade + in.sunlight * (facing * sunshine(in.shadow));
    return in_air(color * light, in.haze, in.uv_sun_haze.w);
}

// With anti-aliasing, alpha is how much of the pixel is covered.
fn coverage(alpha: f32) -> f32 {
    return saturate((alpha - 0.4) * 3.0 + 0.25);
}

@fragment
fn opaque_tile(in: Tile, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    return vec4(lit_tile(in, is_front, textureSample(picture, tiling, in.uv_sun_haze.xy).rgb), 1.0);
}

@fragment
fn cut_tile(in: Tile, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let texel = textureSample(picture, tiling, in.uv_sun_haze.xy);
    if texel.a < 0.4 { discard; }
    return vec4(lit_tile(in, is_front, texel.rgb / texel.a), coverage(texel.a));
}

struct Sprite {
    @location(0) feet: vec3<f32>,
    @location(1) size: vec2<f32>,
    @location(2) cell: vec4<f32>,
}

struct Card {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) light: vec3<f32>,
    @location(2) @interpolate(flat) cell: vec4<f32>,
    @location(3) @interpolate(flat) haze: vec4<f32>, // w: its depth
}

fn card_corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u));
}

// It faces the screen, so its art is never squashed, but it has the depth of a board that stands
// upright. One that leant back would sink into the wall behind it.
@vertex
fn sprite(@builtin(vertex_index) index: u32, in: Sprite) -> Card {
    let corner = card_corner(index);
    let feet = in.feet - view.centre.xyz;
    let height = (1.0 - corner.y) * in.size.y;
    let seen = clip_of(feet + view.right.xyz * (corner.x - 0.5) * in.size.x + view.up.xyz * height);
    let solid = clip_of(feet - view.forward.xyz * 0.2 + UP * height / max(view.up.y, 0.5));
    let depth = min(solid.z / max(solid.w, 1e-4), 1.0);
    let chest = feet + UP * in.size.y * 0.5 + view.sun.xyz * 0.5;
    let sun = (0.2 + 0.55 * sunshine(shadow_place(chest))) * saturate(view.sun.y * 8.0);
    return Card(vec4(seen.xy / seen.w, depth, 1.0), mix(in.cell.xy, in.cell.zw, corner),
                view.shade.rgb + view.sunlight.rgb * sun, in.cell, vec4(view.haze.rgb, haze_at(feet)));
}

// Enlarged, each texel stays a crisp square with an edge one pixel wide.
fn card_texel(in: Card) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(picture));
    let at = in.uv * size;
    let seam = round(at);
    let crisp = seam + clamp((at - seam) / clamp(fwidth(at), vec2(1e-4), vec2(1.0)), vec2(-0.5), vec2(0.5));
    let inside = clamp(crisp, in.cell.xy * size + 0.5, in.cell.zw * size - 0.5);
    return textureSample(picture, tiling, inside / size);
}

@fragment
fn lit_sprite(in: Card) -> @location(0) vec4<f32> {
    let texel = card_texel(in);
    if texel.a < 0.4 { discard; }
    return vec4(in_air(texel.rgb / texel.a * in.light, in.haze.rgb, in.haze.w), coverage(texel.a));
}

struct Caster {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn tile_caster(@location(0) position: vec3<f32>, @location(1) uv: vec2<f32>) -> Caster {
    return Caster(vec4(sun_clip_of(position - view.centre.xyz), 1.0), uv);
}

// To the sun it turns its full width.
@vertex
fn sprite_caster(@builtin(vertex_index) index: u32, in: Sprite) -> Caster {
    let corner = card_corner(index);
    let across = normalize(view.to_shadow[0].xyz) * (corner.x - 0.5) * in.size.x;
    let at = in.feet - view.centre.xyz + across + UP * (1.0 - corner.y) * in.size.y;
    return Caster(vec4(sun_clip_of(at), 1.0), mix(in.cell.xy, in.cell.zw, corner));
}

@fragment
fn cut_caster(in: Caster) {
    if textureSample(picture, tiling, in.uv).a < 0.4 { discard; }
}

struct Dome {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) @interpolate(flat) sky: vec3<f32>,
    @location(2) @interpolate(flat) haze: vec3<f32>,
    @location(3) @interpolate(flat) sun: vec3<f32>,
    @location(4) @interpolate(flat) sunlight: vec3<f32>,
}

@vertex
fn dome(@builtin(vertex_index) index: u32) -> Dome {
    let p = card_corner(index) * 2.0 - 1.0;
    let aside = view.right.xyz * view.right.w * p.x + view.up.xyz * view.up.w * p.y;
    return Dome(vec4(p, 0.0, 1.0), view.forward.xyz + aside, view.sky.rgb, view.haze.rgb,
                view.sun.xyz, view.sunlight.rgb);
}

@fragment
fn sky(in: Dome) -> @location(0) vec4<f32> {
    let ray = normalize(in.ray);
    let low = 1.0 - saturate(ray.y * 1.6);
    let air = mix(in.sky, in.haze, low * low * low);
    let off = 1.0 - dot(ray, in.sun);
    let glow = 0.012 / (off + 0.016) + 4.0 * saturate((0.0006 - off) * 8000.0);
    return vec4(air + in.sunlight * glow * saturate(ray.y * 30.0), 1.0);
}
