if(TARGET butai_platform)
  butai_layer(player USES formats ui draw audio platform LIBRARIES m)
endif()
