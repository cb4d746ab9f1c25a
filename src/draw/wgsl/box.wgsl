// What masks and textures are given.

fn kg_size() -> vec2f {
    return kg_pixel.border_color.xy;
}
