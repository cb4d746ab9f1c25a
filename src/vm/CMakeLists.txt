butai_layer(vm USES base LIBRARIES m)
