// A paint, with the smooth edge that a turned image has.

@fragment
fn kg_main(pixel: KgPixel) -> @location(0) vec4f {
    kg_pixel = pixel;
    return kg_finish(effect(pixel.c)) * kg_coverage(pixel.c, pixel.sharpness.xy);
}
