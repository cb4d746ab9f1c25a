butai_layer(stage USES vm LIBRARIES m)
