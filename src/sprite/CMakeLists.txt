butai_layer(sprite USES vm formats LIBRARIES m)
