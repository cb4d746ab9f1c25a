butai_layer(platform USES base draw PACKAGES sdl2)
