butai_layer(player USES formats ui draw audio platform LIBRARIES m)
