butai_layer(base PACKAGES icu-uc libxxhash)
