butai_layer(check USES story)
