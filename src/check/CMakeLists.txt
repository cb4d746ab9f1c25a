butai_layer(check USES formats text story ui LIBRARIES m)
