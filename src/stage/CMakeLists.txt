butai_layer(stage USES field sprite vm shader LIBRARIES m)
