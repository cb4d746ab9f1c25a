butai_layer(actor USES stage LIBRARIES m)
