butai_layer(stage USES sprite vm shader LIBRARIES m)
