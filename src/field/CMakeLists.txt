butai_layer(field USES vm formats LIBRARIES m)
