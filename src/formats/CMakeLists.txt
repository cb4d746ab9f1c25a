butai_layer(formats USES base
            PACKAGES spng zlib libjpeg libwebp sndfile ogg vorbisfile opusfile libmpg123 libzip
                     icu-uc expat
            LIBRARIES m csv)
