butai_layer(vm USES base)
