butai_layer(shader USES vm LIBRARIES m)
butai_embed(shader STD_SHADERS std *.wgsl)
