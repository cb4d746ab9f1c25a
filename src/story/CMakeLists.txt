butai_layer(story USES stage PACKAGES libsodium)
