butai_layer(audio USES formats PACKAGES samplerate LIBRARIES m)
