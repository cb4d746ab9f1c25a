butai_layer(story USES stage)
