butai_layer(ui USES text story LIBRARIES m)
