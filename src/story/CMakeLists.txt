butai_layer(story USES actor PACKAGES libsodium)
