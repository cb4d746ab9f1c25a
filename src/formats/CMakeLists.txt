butai_layer(formats USES base
            PACKAGES spng zlib libjpeg libwebp sndfile ogg vorbisfile libmpg123 LIBRARIES m)
