butai_layer(studio USES formats story lang check PACKAGES icu-uc)
