butai_layer(stage USES vm shader LIBRARIES m)
