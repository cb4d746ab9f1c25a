butai_layer(lang USES vm shader formats PACKAGES icu-uc tomlplusplus)
butai_embed(lang STD_FILES std *.kis *.kix *.csv)
