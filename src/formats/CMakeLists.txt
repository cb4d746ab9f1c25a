butai_layer(formats USES base
            PACKAGES spng zlib libjpeg libwebp sndfile ogg vorbis vorbisfile opusfile libmpg123 libzip
                     icu-uc expat
            LIBRARIES m csv)
