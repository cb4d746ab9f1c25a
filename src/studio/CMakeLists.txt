butai_layer(studio USES formats field story ui lang check PACKAGES icu-uc)
